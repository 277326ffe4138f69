title: Accumulating likelihood ratios, against accumulating ranks
description: >-
  Exact power at the level 0.01, in 10 rounds, to find that one given exponential object has three
  times the mean of the others.
study: rank-power
objects: $objects
rounds: 10
ratio: 3
alpha: 0.01
sweep:
  objects: [2, 3, 4, 5, 6]
figure:
  labels: {objects: Objects}
