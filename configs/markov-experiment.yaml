title: The 400-sequence experiment, repeated
description: >-
  Tables 6 and 7 of the subclass paper. Each trial draws 20 matrices of each subclass and 5
  sequences of 602 states from each, then classifies those sequences by a linear discriminant that
  was trained on them. The values are means over the trials.
study: markov-experiment
seed: 1
trials: 1000
n: 5
D: 0.05
matrices: 20
sequences: 5
bands: [[86, 233], [343, 564], [380, 564], [417, 564], [565, 602]]
figure:
  parts: [total, lower-triangular, upper-triangular, block-right, block-left]
  y_scale: linear
