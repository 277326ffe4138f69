title: Error in telling a mixed pair from a homogeneous one
description: >-
  Figure 6.16 of the radar chapter: the rank rule at its best threshold, on exponential readings.
  The approximation is the chapter's normal law of the mean rank.
study: pair-errors
seed: 1
trials: 200000
inversion: $u
rounds: $rounds
sweep:
  rounds: [5, 10, 20, 50, 100]
  u: [0.4, 0.3, 0.2, 0.1]
figure:
  labels: {rounds: Rounds}
