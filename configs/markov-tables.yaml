title: Ranges, margins and lengths for five states
description: >-
  Tables 2-5 of the subclass paper and its bound (15), computed from the allowed entries of each
  subclass, beside the length that is guaranteed.
study: markov-bound
seed: 1
n: 5
D: 0.05
details: true
figure:
  parts: [total, lower-triangular, upper-triangular, block-right, block-left]
