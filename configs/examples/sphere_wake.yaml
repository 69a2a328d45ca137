# The wake of a sphere. Its mean edge h is 0.3, and the lengths below are 0.5 h and 1.5 h.
kind: vortex
time: {dt: 0.1, steps: 200}
output: {every: 10}
core_radius: 0.15
freestream: [0, 0, 1]
bodies:
  - shape: {sphere: {radius: 1}}
    condition: shedding
decay: 0.5
reseeding:
  max_length: 0.45
  merge: {distance: 0.15, parallel_deg: 30}
  min_circulation: 1.0e-3
  keep: {box: {min: [-8, -8, -8], max: [8, 8, 8]}}
