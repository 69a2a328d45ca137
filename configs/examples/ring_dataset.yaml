# A training set of leapfrogging rings: 100 drawn radii, each with two cores.
extends: leapfrog.yaml
seed: 7
precision: single
time: {steps: 50}
sweep:
  grid: {core_radius: [0.1, 0.15]}
  random: {rings.1.radius: {uniform: [0.4, 0.8]}}
  samples: 100
dataset:
  split: {train: 0.8, valid: 0.1, test: 0.1}
