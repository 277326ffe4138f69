title: Error against size, with training samples as large as the group
description: >-
  Figure 3 of the rank paper: at a shift of 0.1, rule (7) stays close to the mean rule (2), and
  both pay for not knowing the classes, unlike rule (1).
study: formula
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: 0.1}
train_size: $n
group_size: $n
rules: [optimal, {rule: mean, ordered: true}, {rule: rank-sum, ordered: true}]
sweep:
  n: {from: 200, to: 4000, steps: 20}
figure:
  labels: {n: Size of the group and of each training sample}
