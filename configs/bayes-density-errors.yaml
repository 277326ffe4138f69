title: Squared errors of the Bayes and unbiased density estimates
description: >-
  Exact errors at a typical group of a standard normal law, and at that group moved three standard
  deviations into the tail. Neither estimate is always the better.
study: density-errors
seed: 1
law: {distribution: normal}
group_size: $size
offset: $place
train_size: $train
sweep:
  place: {centre: 0, tail: 3}
  size: [1, 2, 5]
  train: [4, 5, 6, 8, 10, 15, 20, 30, 50, 70, 100]
figure:
  x: train
  panels: size
  x_scale: log
  y_scale: log
  labels: {train: Training rows, size: Group size, place: Place}
