title: Error against length, across n and D
description: >-
  The three rules for sequences, each with a new matrix for every sequence. The learning rules train
  on 40 sequences of each subclass. Rules are paired, and their differences shown, only in the cells
  where they meet the same draws: the shortest sequences of 8 states.
seed: 1
trials: 800
test_groups: 20
classes:
  lower-triangular: {distribution: esm, subclass: lower-triangular, n: $n, D: $D}
  upper-triangular: {distribution: esm, subclass: upper-triangular, n: $n, D: $D}
  block-right: {distribution: esm, subclass: block-right, n: $n, D: $D}
  block-left: {distribution: esm, subclass: block-left, n: $n, D: $D}
train_groups: 40
train_size: $length
group_size: $length
rules: [markov-lda, markov-chain, markov-subclass]
sweep:
  length: [4, 8, 16, 32, 64]
  n: [3, 5, 8]
  D: [0.1, 0.02]
figure:
  panels: n
  labels: {length: Length of the sequence}
