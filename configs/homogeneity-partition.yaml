title: Recovery of the partition of five objects into three classes
description: >-
  The pattern of figure 6.18: three objects of one normal class, and one of each of two others, in
  30 rounds. An error is any partition but the true one.
study: partition
seed: 1
trials: 3000
rounds: 30
classes:
  - {distribution: normal, shift: -$gap}
  - {distribution: normal}
  - {distribution: normal, shift: $gap}
counts: [3, 1, 1]
splits:
  means: {by: means}
  majority: {by: majority}
  deviation: {by: deviation}
  majority-of-3: {by: majority, clusters: 3}
sweep:
  gap: [0.5, 1, 2, 3, 4, 6, 8]
figure:
  x_scale: linear
  y_scale: linear
  labels: {gap: Distance between neighbouring classes}
