title: Bayes, plug-in and unbiased rules for normal classes
description: >-
  Groups of five rows, and classes one standard deviation apart. The Bayes rule gains most with
  separate covariances and little training data, where the unbiased estimate is usually zero for
  both classes and falls back on it.
seed: 1
trials: 200000
classes:
  first: {distribution: normal, dim: $dim}
  second: {distribution: normal, dim: $dim, shift: 1}
train_size: $train
group_size: 5
rules:
  - {rule: normal-bayes, covariance: common, name: bayes-common}
  - {rule: normal-plugin, covariance: common, name: plugin-common}
  - {rule: normal-unbiased, covariance: common, name: unbiased-common}
  - {rule: normal-bayes, name: bayes-separate}
  - {rule: normal-plugin, name: plugin-separate}
  - {rule: normal-unbiased, name: unbiased-separate}
  - optimal
compare:
  - [plugin-common, bayes-common]
  - [unbiased-common, bayes-common]
  - [plugin-separate, bayes-separate]
  - [unbiased-separate, bayes-separate]
sweep:
  dim: [2, 5]
  train: [10, 15, 50, 200]
figure:
  x: train
  panels: dim
  x_scale: log
  labels: {train: Training rows per class}
