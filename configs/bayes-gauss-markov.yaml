title: Gauss-Markov classes
description: >-
  The classes differ in their means, or only in how a row follows the one before. In the first case
  the rule for independent rows wins, since it has less to estimate. In the second every row has
  the same law in both classes, and that rule has little to go on.
seed: 1
trials: 20000
classes:
  first: {distribution: gauss-markov, transition: 0.6, noise: 0.64, dim: 2}
  second: $difference
train_size: 20
train_groups: 5
group_size: $size
rules:
  - gauss-markov
  - {rule: gauss-markov, estimator: plugin, name: gauss-markov plug-in}
  - normal-bayes
  - optimal
sweep:
  difference:
    mean: {distribution: gauss-markov, transition: 0.6, noise: 0.64, dim: 2, shift: 1}
    transition: {distribution: gauss-markov, transition: [[0, 0.6], [-0.6, 0]], noise: 0.64}
  size: [1, 2, 3, 5, 10, 20]
figure:
  x: size
  panels: difference
  labels: {size: Group size, difference: Difference}
