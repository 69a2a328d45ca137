# It folds to pass between two posts 2.6 m apart, and under a beam.
extends: flower.yaml
goals:
  - {shape: &folded [free, 0.1, free, 1.15, free, 0.1, free, 1.15]}
  - {from: 4, velocity: [0.8, 0, 0], shape: *folded}
  - {from: 12}
obstacles:
  - box: {center: [3.25, 1.8, 0], size: [0.5, 1, 4]}
  - box: {center: [3.25, -1.8, 0], size: [0.5, 1, 4]}
  - box: {center: [3.25, 0, 1.6], size: [0.5, 2.6, 0.8]}
passage: {along: x, across: y, from: 3, to: 3.5}
