# A ball of light fluid rises and rolls up into a ring. Tracers mark its two halves.
kind: vortex
time: {dt: 0.05, duration: 3}
output: {every: 10}
core_radius: 0.15
forces:
  - {region: {ball: {radius: 0.5}}, acceleration: [0, 0, 1], spacing: 0.2, every: 10}
reseeding: {max_length: 0.4, min_circulation: 1.0e-4}
tracers:
  - {region: {box: {min: [-0.3, -0.3, -0.3], max: [0.3, 0.3, 0]}}, count: 200, group: 0}
  - {region: {box: {min: [-0.3, -0.3, 0], max: [0.3, 0.3, 0.3]}}, count: 200, group: 1}
