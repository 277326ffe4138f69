title: Heavy contamination, where ranks win
description: >-
  One observation in twenty of each group is replaced by a draw from N(0, 36). This gives figures
  like those that the rank paper prints for its much milder setting.
seed: 1
trials: 100000
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: $shift}
contamination: {epsilon: 0.05, distribution: normal, mean: 0, sd: 6}
train_size: 100
group_size: 100
rules:
  - {rule: mean, ordered: true}
  - {rule: rank-sum, ordered: true}
  - {rule: scores-sum, ordered: true}
  - optimal
sweep:
  shift: [0.2, 0.4, 0.6, 0.8]
figure:
  labels: {shift: Shift between the classes}
