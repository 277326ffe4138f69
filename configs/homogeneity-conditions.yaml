title: Two objects under an unknown common offset
description: >-
  Figure 6.17 of the radar chapter, as errors. Normal classes lie two deviations apart and are read
  in 20 rounds. midpoint labels each object by its own mean, and bayes allows for the shared offset.
study: pair-conditions
seed: 1
trials: 500000
gap: 2
rounds: 20
offset_sd: $offset
sweep:
  offset: [0.01, 0.25, 0.5, 1, 2, 3]
figure:
  x_scale: linear
  labels: {offset: Standard deviation of the offset}
