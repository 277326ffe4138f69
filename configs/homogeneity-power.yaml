title: Level and power of the tests on independent readings
description: >-
  Five normal objects in 60 rounds, at the level 0.05. In a mixed group one of them is shifted.
study: homogeneity
seed: 1
trials: 20000
objects: 5
rounds: 60
majority: {distribution: normal}
odd: {distribution: normal, shift: $shift}
tests: [auto, concordance, rank-sum, pearson, kolmogorov, cramer-von-mises, likelihood-ratio]
sweep:
  shift: [0.2, 0.4, 0.6, 0.8]
figure:
  parts: [pure, mixed]
  y_scale: linear
  labels: {shift: Shift of the odd object}
