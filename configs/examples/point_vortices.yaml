# Leapfrogging in 2D: two opposed pairs of point vortices pass through each other in turn.
kind: vortex
time: {dt: 0.02, steps: 1500}
output: {every: 10}
core_radius: 0
point_vortices:
  points:
    - {position: [0, 1.0], circulation: 1}
    - {position: [0, -1.0], circulation: -1}
    - {position: [0, 0.5], circulation: 1}
    - {position: [0, -0.5], circulation: -1}
