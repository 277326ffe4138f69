title: Selecting the two smaller of five objects
description: >-
  Exponential readings with means 1 and 4. An error is any choice but the true two.
study: selection
seed: 1
trials: 200000
low: 2
high: 3
ratio: 4
rounds: $rounds
sweep:
  rounds: [1, 2, 5, 10, 20]
figure:
  x_scale: linear
  labels: {rounds: Rounds}
