title: Level and power when successive readings are correlated
description: >-
  Five objects in 60 rounds, at the level 0.05. Each is an autoregression, and every round has its
  own gain and offset. Only auto holds its level.
study: homogeneity
seed: 1
trials: 20000
objects: 5
rounds: 60
majority: {distribution: gauss-markov, transition: $correlation}
odd: {distribution: gauss-markov, transition: $correlation, shift: 1.5}
gain: {distribution: lognorm, s: 0.5}
offset: {distribution: normal, sd: 3}
tests: [auto, concordance, rank-sum]
sweep:
  correlation: [0, 0.25, 0.5, 0.75]
figure:
  parts: [pure, mixed]
  y_scale: linear
  labels: {correlation: Lag-1 autocorrelation}
