# It holds a pitch and then a roll. Only its height is held, so it gathers speed.
extends: flower.yaml
controller: {weights: {attitude: 30}}
goals:
  - {attitude: [0, 0.1]}
  - {from: 10, attitude: [0.1, 0]}
