extends: flower.yaml
goals:
  - {velocity: [1, 0, 0.3]}
  - {from: 10, velocity: [0, 1, 0]}
