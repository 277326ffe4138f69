title: Efficiency of the rank rule against the optimal rule
description: >-
  The group size that rule (1) needs over the size that rule (7) needs, in the setting of the
  rank paper's figure 2. The limit for small shifts and endless training is 3/pi.
study: efficiency
classes:
  low: {distribution: normal}
  high: {distribution: normal, shift: 0.1}
train_size: 1e6
reference: optimal
rules: [{rule: rank-sum, ordered: true}]
error: $level
sweep:
  level: [0.1, 0.01, 0.001]
figure:
  labels: {level: Error to reach}
