title: The optimal rule against voting
description: >-
  Exact errors for two known normal classes. Classifying each row alone and taking the majority
  wastes about a third of a large group, and an even group does no better than the odd one below.
study: formula
seed: 1
classes:
  first: {distribution: normal}
  second: {distribution: normal, shift: $distance}
group_size: $size
priors: $priors
rules:
  - optimal
  - vote
  - {rule: vote, use_priors: true, name: vote with priors}
sweep:
  priors: {equal: [0.5, 0.5], "0.7 to 0.3": [0.7, 0.3]}
  distance: [0.5, 1, 2, 3]
  size: [1, 3, 5, 10, 20]
figure:
  x: size
  panels: distance
  y_scale: log
  labels: {size: Group size}
