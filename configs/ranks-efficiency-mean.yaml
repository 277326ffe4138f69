title: Efficiency of the rank rule against the mean rule
description: >-
  The size that rule (2) needs over the size that rule (7) needs for an error of 0.01, with
  training samples as large as the group. The normal classes are those of the rank paper's
  figure 3; under the other laws ranks need fewer observations than means.
study: efficiency
classes:
  low: {distribution: $law}
  high: {distribution: $law, shift: 0.1}
reference: {rule: mean, ordered: true}
rules: [{rule: rank-sum, ordered: true}]
error: 0.01
sweep:
  law: [normal, logistic, laplace, exponential]
figure:
  labels: {law: Distribution of the classes}
