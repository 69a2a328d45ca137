# The Flower is 3.6 m wide. It folds, flies forwards and upwards between walls 2.6 m apart, and
# unfolds.
extends: flower.yaml
goals:
  - {shape: &folded [free, 0.1, free, 1.15, free, 0.1, free, 1.15]}
  - {from: 4, velocity: [0.8, 0, 0.2], shape: *folded}
  - {from: 15}
obstacles:
  - box: {center: [4.5, 1.5, 1], size: [4, 0.4, 6]}
  - box: {center: [4.5, -1.5, 1], size: [4, 0.4, 6]}
passage: {along: x, across: y, from: 2.5, to: 6.5}
