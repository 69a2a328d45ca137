# It stays in place, raises the petals along x to 1 rad, and then those along y.
extends: flower.yaml
time: {duration: 40}
goals:
  - {shape: [free, 1, free, 0, free, 1, free, 0]}
  - {from: 20, shape: [free, 0, free, 1, free, 0, free, 1]}
