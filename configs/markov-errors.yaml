title: Error against length, for the paper's subclasses
description: >-
  Every sequence has a new matrix, with 5 states and D = 0.05. The discriminants train on 100
  sequences of each subclass, as in the paper. markov-subclass needs none, and does at 8 states what
  the paper's discriminant does at 602.
seed: 1
trials: 2500
test_groups: 50
classes:
  lower-triangular: {distribution: esm, subclass: lower-triangular, n: 5, D: 0.05}
  upper-triangular: {distribution: esm, subclass: upper-triangular, n: 5, D: 0.05}
  block-right: {distribution: esm, subclass: block-right, n: 5, D: 0.05}
  block-left: {distribution: esm, subclass: block-left, n: 5, D: 0.05}
train_groups: 100
train_size: $length
group_size: $length
rules:
  - {rule: markov-lda, name: lda-working-set}
  - {rule: markov-lda, features: all, name: lda-all}
  - markov-subclass
sweep:
  length: [5, 8, 15, 30, 60, 200, 602]
figure:
  labels: {length: Length of the sequence}
