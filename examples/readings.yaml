# grpcls generate examples/readings.yaml --groups 4 --output examples/readings.csv
title: Batches of five sensors, of which one may read high
description: >-
  Each sensor's noise is correlated from round to round, and all five drift with the room.
study: homogeneity
seed: 1
objects: 5
rounds: 40
majority: {distribution: gauss-markov, mean: 20, transition: 0.5, noise: 0.75}
odd: {distribution: gauss-markov, mean: 22, transition: 0.5, noise: 0.75}
offset: {distribution: gauss-markov, transition: 0.9, noise: 0.4}
tests: [auto, concordance]
