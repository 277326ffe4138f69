title: The paper's length and the guaranteed one
description: >-
  The paper's bound (15) hardly depends on the number of states. The length that guarantees the
  right subclass 95% of the time falls quickly with it, and is the longer only for three states.
study: markov-bound
seed: 1
n: $n
D: $D
sweep:
  n: [3, 4, 5, 6, 8, 10]
  D: [0.1, 0.05]
figure:
  panels: D
  y_scale: log
  labels: {n: Number of states}
