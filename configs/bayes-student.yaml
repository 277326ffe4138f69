title: Student T classes, under the T rule and the normal ones
description: >-
  With independent heavy-tailed rows the T rule beats the normal rules, and the optimal error lies
  between its bounds. With one scale for a whole group that error is exact.
seed: 1
trials: 10000
classes:
  first: {distribution: student-t, df: $df, dim: 2, shared_scale: $scales}
  second: {distribution: student-t, df: $df, dim: 2, shared_scale: $scales, shift: $distance}
train_size: 30
group_size: 3
test_groups: 3
rules: [student-t, normal-bayes, normal-plugin, optimal]
sweep:
  scales: {independent: false, shared: true}
  df: [5, 25, 100]
  distance: [1, 2, 3]
figure:
  x: distance
  panels: df
  labels: {distance: Distance between the classes}
