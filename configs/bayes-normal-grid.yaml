title: The normal rules over dimensions, distances and sizes
description: >-
  The second class has the first one's covariance, or twice it. A rule is left out where it has too
  few training rows. For standard errors of 0.001, run it with --trials 200000.
seed: 1
trials: 10000
classes:
  first: {distribution: normal, dim: $dim}
  second: {distribution: normal, dim: $dim, cov: $variance, shift: $distance}
train_size: $train
group_size: $size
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
  variance: [1, 2]
  dim: [1, 2, 5]
  distance: [0.5, 1, 2, 3]
  size: [1, 3, 5, 10]
  train: [10, 15, 20, 50, 200]
figure:
  x: train
  panels: size
  x_scale: log
  labels: {train: Training rows per class, size: Group size}
