# The 8 x 8 blob of chapter 4 of Zhang's thesis, which central gravity pulls round. A learned
# constraint takes particles/predicted to particles/position.
kind: pbf
time: {dt: 0.02, steps: 500}
output:
  every: 1
  fields: [particles/position, particles/velocity, particles/predicted]
spacing: 0.1
kernel: poly6_spiky
iterations: 10
artificial_pressure: {k: 0.01}
viscosity: 0.1
central_gravity: {strength: 4}
drag: 1
volumes:
  - shape: {box: {center: [0, 0], size: [0.8, 0.8]}}
    jitter: 0.25
sweep:
  random: {volumes.0.shape.box.center: {uniform: [[-0.5, -0.5], [0.5, 0.5]]}}
  samples: 32
dataset:
  split: {train: 0.75, valid: 0.125, test: 0.125}
