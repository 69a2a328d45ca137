# 100,000 particles break against a pillar. Ranks share it: mpirun -n 2 lissom run ...
kind: pbf
precision: single
time: {dt: auto, duration: 0.8}
output: {interval: 0.04}
gravity: [0, 0, -9.81]
spacing: 0.01
tank: {min: [0, 0, 0], max: [1.4, 0.5, 0.8]}
blocks:
  - {min: [0, 0, 0], max: [0.4, 0.5, 0.5], jitter: 0.01}
obstacles:
  - shape: {box: {center: [0.9, 0.25, 0.2], size: [0.12, 0.12, 0.4]}}
