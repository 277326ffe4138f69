title: Classes that differ only in spread
description: >-
  Normal objects in 10 rounds, one of them with a larger deviation. Ranks of the readings see almost
  nothing, and ranks of the distances from the centre do.
study: homogeneity
seed: 1
trials: 20000
objects: $objects
rounds: 10
majority: {distribution: normal}
odd: {distribution: normal, sd: $sd}
tests:
  - {test: rank-sum, name: level}
  - {test: rank-sum, "on": spread, centre: 0, name: spread}
  - {test: rank-sum, "on": spread, name: spread-from-median}
  - {test: rank-sum, "on": both, centre: 0, name: both}
sweep:
  sd: [1.5, 2, 3, 4, 6]
  objects: [2, 5]
figure:
  parts: [mixed]
  y_scale: linear
  labels: {sd: Deviation of the odd object}
