title: Error against group size, with a million training values
description: >-
  Figure 2 of the rank paper: at a shift of 0.1, rule (7) stays close to the optimal rule (1).
study: formula
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: 0.1}
train_size: 1e6
group_size: $n
rules: [optimal, {rule: rank-sum, ordered: true}]
sweep:
  n: {from: 200, to: 4000, steps: 20}
figure:
  labels: {n: Group size}
