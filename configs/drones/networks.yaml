# The paper's d, g and h. Each gives accelerations; `predict: next` gives the next rates instead.
kind: regression
precision: single
trained_for: [constants/design/fingerprint]
networks:
  d:
    inputs: [series/shape, series/shape_rate, series/action]
    targets: [series/shape_rate]
    predict: rate
    activation: silu
  g:
    inputs: [series/shape, series/shape_rate, series/attitude, series/attitude_rate, series/action]
    targets: [series/attitude_rate]
    predict: rate
    activation: silu
  h:
    inputs:
      [series/shape, series/shape_rate, series/attitude, series/attitude_rate,
       series/local_velocity, series/action]
    targets: [series/local_velocity]
    predict: rate
    activation: silu
loss: l1
training: {updates: 3000, batch: 128, rate: 2e-3}
