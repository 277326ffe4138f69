title: Squared errors of the density estimates for a chi-square law
description: >-
  Exact errors at a typical group of two values with four degrees of freedom each, and at a group
  in the tail, where the unbiased estimate is the better.
study: density-errors
seed: 1
law: {distribution: chi-square, df: 4}
group: $values
train_size: $train
sweep:
  values: {2 and 5: [2, 5], 10 and 13: [10, 13]}
  train: [3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100]
figure:
  x: train
  panels: values
  x_scale: log
  y_scale: log
  labels: {train: Training values, values: Group}
