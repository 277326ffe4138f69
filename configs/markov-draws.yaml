title: The 400-sequence experiment, by how its matrices are drawn
description: >-
  The paper does not say how it drew its matrices. Rows made by normalising uniform numbers are more
  even than those of esm, which takes every row with equal probability, so the discriminant errs less.
study: markov-experiment
seed: 1
trials: 500
n: 5
D: 0.05
draw: $draw
sweep:
  draw: [esm, normalised]
figure:
  y_scale: linear
  labels: {draw: How rows are drawn}
