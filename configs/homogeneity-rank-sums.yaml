title: The rank sum of one of 5 objects in 10 rounds
description: The tenfold convolution of the uniform law, beside its normal approximation.
study: rank-sum-law
objects: 5
rounds: 10
sum: $s
sweep:
  s: {from: 10, to: 30, steps: 11}
figure:
  x_scale: linear
  labels: {s: Rank sum s}
