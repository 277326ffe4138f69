title: Placing an object by majority and by summed deviation
description: A normal object lies one deviation from the threshold.
study: assignment
seed: 1
trials: 200000
distance: 1
rounds: $rounds
sweep:
  rounds: [1, 3, 5, 9, 15]
figure:
  x_scale: linear
  labels: {rounds: Rounds}
