title: The rounds in which the first of two objects is the larger
description: >-
  Figure 6.15 of the radar chapter, for 20 rounds. The first object's mean rank is 1 + K / 20.
study: pair-ranks
inversion: $u
rounds: 20
count: $K
sweep:
  K: {from: 0, to: 20, steps: 21}
  u: [0.2, 0.4]
figure:
  y_scale: linear
  labels: {K: Rounds K with the first object larger}
