title: How often a sequence attains the paper's tolerance
description: >-
  The paper promises that at 602 states an observed feature f is within 0.04 of its value F in (4)
  95% of the time. It tends instead to L, which weights the rows by the stationary law, and it
  comes near L more slowly than independent transitions would. Block-left has no f_0.
study: markov-tolerance
seed: 1
trials: 20000
n: 5
D: 0.05
length: $length
features: [0]
sweep:
  length: [150, 300, 602, 1200, 2400, 4800]
figure:
  labels: {length: Length of the sequence}
