title: Rank rules under contamination
description: >-
  The table of the rank paper. One observation in a hundred of each group is replaced by a draw
  from N(0, 4); the training samples are clean. The rules are the paper's (2), (7), (8), (10)
  and (11), in that order, and those that need it are told which class is lower.
seed: 1
trials: 200000
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: $shift}
contamination: {epsilon: 0.01, distribution: normal, mean: 0, sd: 2}
train_size: 100
group_size: 100
rules:
  - {rule: mean, ordered: true}
  - {rule: rank-sum, ordered: true}
  - rank-nearest
  - {rule: scores-sum, ordered: true}
  - scores-nearest
sweep:
  shift: [0.2, 0.4, 0.6, 0.8, 1.0]
figure:
  labels: {shift: Shift between the classes}
