title: The plug-in rule approaches the optimal error
description: >-
  The excess over the optimal error falls as one over the training size, with a known constant.
  Each trial adds the exact error of one fitted rule, so no groups are drawn.
study: learning
seed: 1
trials: 200000
distance: 1
dim: $dim
group_size: 5
train_size: $train
sweep:
  dim: [1, 2, 5]
  train: [10, 20, 50, 100, 300, 1000, 10000]
figure:
  x: train
  panels: dim
  x_scale: log
  labels: {train: Training rows per class}
