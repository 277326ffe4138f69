title: Heavy tails, where ranks win
description: >-
  Student classes one half apart, from Cauchy tails to nearly normal ones. No rule is told which
  class is lower.
seed: 1
trials: 50000
classes:
  low: {distribution: t, df: $df}
  high: {distribution: t, df: $df, shift: 0.5}
train_size: 100
group_size: 100
rules: [mean, rank-nearest, scores-nearest, optimal]
sweep:
  df: [1, 2, 3, 5, 10, 30]
figure:
  x_scale: log
  labels: {df: Degrees of freedom}
