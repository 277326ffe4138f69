title: Rules (7) and (8) meet as training grows
description: >-
  The rank paper's appendix shows that its two rank rules agree for large training samples.
  With small ones, knowing which class is lower is worth much.
seed: 1
trials: 100000
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: 0.4}
train_size: $m
group_size: 50
rules:
  - {rule: rank-sum, ordered: true}
  - {rule: rank-sum, name: "rank-sum, order learned"}
  - rank-nearest
sweep:
  m: [10, 20, 50, 100, 200, 500, 1000]
figure:
  x_scale: log
  labels: {m: Size of each training sample}
