title: The rank of the first of two objects
description: >-
  Tables 6.8 and 6.9 of the radar chapter. With exponential readings of means v1 < v2, one round
  inverts a mixed pair with the probability u = v1 / (v1 + v2). The first object has rank 1 if it
  is the larger in no round, and rank 2 if in one.
study: pair-ranks
inversion: $u
rounds: 1
count: $rank
sweep:
  u: [0.1, 0.2, 0.3, 0.4]
  rank: {1: 0, 2: 1}
figure:
  x: u
  y_scale: linear
  labels: {u: Chance u of an inversion}
