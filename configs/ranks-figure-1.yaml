title: Error against shift, for normal classes
description: >-
  Figure 1 of the rank paper: formulas (16)-(19) beside simulations of rules (2), (7) and (8),
  with groups and training samples of 100.
seed: 1
trials: 200000
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: $shift}
train_size: 100
group_size: 100
rules:
  - {rule: mean, ordered: true}
  - {rule: rank-sum, ordered: true}
  - rank-nearest
sweep:
  shift: {from: 0.1, to: 0.8, steps: 8}
figure:
  labels: {shift: Shift between the classes}
