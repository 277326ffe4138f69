title: The two thresholds of the rank rule
description: >-
  Equation (6) first leads to the threshold d = (n + 1) m, which favours the lower class: close
  classes then have an error above one half for the higher. Only the unbiased one, d = n m,
  treats both alike.
seed: 1
trials: 200000
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: $shift}
train_size: 20
group_size: 20
rules:
  - {rule: rank-sum, ordered: true, threshold: unbiased, name: unbiased threshold}
  - {rule: rank-sum, ordered: true, threshold: paper, name: first threshold}
sweep:
  shift: [0.05, 0.2, 0.4, 0.6, 0.8, 1.0]
figure:
  parts: [low, high]
  y_scale: linear
  labels: {shift: Shift between the classes}
