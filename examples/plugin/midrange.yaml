title: The midrange beats the mean when the noise is bounded
trials: 20000
classes:
  low: {distribution: "midrange:RoundingError", width: 2}
  high: {distribution: "midrange:RoundingError", width: 2, shift: $shift}
train_size: 30
group_size: 30
rules:
  - mean
  - {rule: "midrange:NearestMidrange", name: midrange}
sweep:
  shift: [0.1, 0.2, 0.3]
