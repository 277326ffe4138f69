title: Lots of a powder, each sampled six times for three measurements
seed: 1
classes:
  good: {distribution: normal, mean: [10.0, 5.0, 2.0], cov: &spread [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 0.25]]}
  damp: {distribution: normal, mean: [11.0, 5.0, 2.2], cov: *spread}
  mixed: {distribution: normal, mean: [10.0, 5.4, 2.0], cov: [[3, 0, 0], [0, 3, 0], [0, 0, 0.75]]}
train_groups: 20
train_size: 6
group_size: 6
rules: [optimal, normal-bayes]
