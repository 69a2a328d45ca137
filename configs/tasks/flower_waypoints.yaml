# Round a square that climbs.
extends: flower.yaml
time: {duration: 32}
goals:
  - {position: [2, 0, 1]}
  - {from: 8, position: [2, 2, 2]}
  - {from: 16, position: [0, 2, 3]}
  - {from: 24, position: [0, 0, 4]}
