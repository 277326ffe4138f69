title: One sequence from each of several chains, long enough to name its subclass
seed: 1
classes:
  lower-triangular: {distribution: esm, subclass: lower-triangular, n: 5, D: 0.05}
  upper-triangular: {distribution: esm, subclass: upper-triangular, n: 5, D: 0.05}
  block-right: {distribution: esm, subclass: block-right, n: 5, D: 0.05}
  block-left: {distribution: esm, subclass: block-left, n: 5, D: 0.05}
group_size: 60
rules: [markov-subclass]
