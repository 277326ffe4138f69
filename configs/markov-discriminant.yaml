title: The discriminant with ample training
description: >-
  Trained on 2,000 sequences of each subclass, the paper's discriminant still errs on long
  sequences: the features of different subclasses overlap once the matrix is new each time.
seed: 1
trials: 100
test_groups: 1000
classes:
  lower-triangular: {distribution: esm, subclass: lower-triangular, n: 5, D: 0.05}
  upper-triangular: {distribution: esm, subclass: upper-triangular, n: 5, D: 0.05}
  block-right: {distribution: esm, subclass: block-right, n: 5, D: 0.05}
  block-left: {distribution: esm, subclass: block-left, n: 5, D: 0.05}
train_groups: 2000
train_size: $length
group_size: $length
rules:
  - {rule: markov-lda, name: lda-working-set}
  - {rule: markov-lda, features: all, name: lda-all}
sweep:
  length: [5, 8, 15, 30, 60, 200, 602]
figure:
  y_scale: log
  labels: {length: Length of the sequence}
