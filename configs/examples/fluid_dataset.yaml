# 1,000 trajectories of two thrown blocks of water among two obstacles. A draw in which they overlap
# is drawn again. The blocks keep their sizes, so every case has 500 fluid particles. The
# obstacles' particles vary in number, so an export for gns needs --pad.
kind: pbf
seed: 1
precision: single
time: {dt: 0.0025, steps: 600}
output: {every: 4, fields: [particles/position, particles/velocity]}
gravity: [0, -9.81]
spacing: 0.02
iterations: 5
density_tolerance: 0.003
viscosity: 0.05
tank: {min: [0, 0], max: [1.2, 1]}
volumes:
  - {shape: {box: {center: [0.3, 0.6], size: [0.3, 0.4]}}, velocity: [0, 0], jitter: 0.01}
  - {shape: {box: {center: [0.9, 0.6], size: [0.4, 0.2]}}, velocity: [0, 0], jitter: 0.01}
obstacles:
  - shape: {sphere: {center: [0.3, 0.2], radius: 0.08}}
  - shape: {box: {center: [0.9, 0.2], size: [0.16, 0.12]}}
sweep:
  random:
    volumes.0.shape.box.center: {uniform: [[0.15, 0.2], [1.05, 0.8]]}
    volumes.0.velocity: {uniform: [[-1, -0.5], [1, 0.5]]}
    volumes.1.shape.box.center: {uniform: [[0.2, 0.1], [1, 0.9]]}
    volumes.1.velocity: {uniform: [[-1, -0.5], [1, 0.5]]}
    obstacles.0.shape.sphere.center: {uniform: [[0.1, 0.1], [1.1, 0.4]]}
    obstacles.0.shape.sphere.radius: {uniform: [0.06, 0.1]}
    obstacles.1.shape.box.center: {uniform: [[0.1, 0.05], [1.1, 0.4]]}
  samples: 1000
dataset:
  split: {train: 0.8, valid: 0.1, test: 0.1}
  extra:
    # Out of distribution: a faster throw and a larger disc than any above.
    test_ood:
      samples: 100
      random:
        volumes.0.velocity: {uniform: [[1.5, -2], [3, -1]]}
        obstacles.0.shape.sphere.radius: {uniform: [0.14, 0.2]}
