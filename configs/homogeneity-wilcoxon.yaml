title: The modified Wilcoxon rule in 10 rounds
description: >-
  Five objects, flagged at rank sums of 18 and 42. The rule's level of 0.040 holds only if the
  rounds are independent.
study: homogeneity
seed: 1
trials: 200000
objects: 5
rounds: 10
majority: $readings
odd: {distribution: normal, shift: 2}
tests: [rank-sum]
sweep:
  readings:
    independent: {distribution: normal}
    correlated: {distribution: gauss-markov, transition: 0.5, noise: 0.75}
figure:
  parts: [pure, mixed]
  y_scale: linear
