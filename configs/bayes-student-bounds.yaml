title: Bounds on the error for Student T classes
description: >-
  For one row the shared-scale error is exact for both T models, and the Bhattacharyya bounds
  enclose it. The normal error is no stand-in: with 5 degrees of freedom and distant classes it
  is below even the lower bound.
study: student-bounds
seed: 1
df: $df
dim: 2
distance: $distance
group_size: $size
sweep:
  size: [1, 3]
  df: [5, 25, 100]
  distance: [0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6]
figure:
  x: distance
  panels: df
  y_scale: linear
  labels: {size: Group size, distance: Distance between the classes}
