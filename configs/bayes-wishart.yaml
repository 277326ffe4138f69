title: Wishart and chi-square classes
description: >-
  Groups of two observations with four degrees of freedom each. All three estimates approach the
  optimal error as training grows.
seed: 1
trials: 200000
classes: $family
train_size: $train
group_size: 2
rules:
  - {rule: wishart, name: bayes}
  - {rule: wishart, estimator: plugin, name: plugin}
  - {rule: wishart, estimator: unbiased, name: unbiased}
  - optimal
sweep:
  family:
    chi-square:
      first: {distribution: chi-square, df: 4}
      second: {distribution: chi-square, df: 4, scale: 2}
    wishart:
      first: {distribution: wishart, df: 4, dim: 2}
      second: {distribution: wishart, df: 4, scale: [[2, 0.5], [0.5, 1]]}
  train: [3, 5, 10, 20, 50, 200]
figure:
  x: train
  panels: family
  x_scale: log
  labels: {train: Training observations per class}
