# Smoke rises past a sphere, which sheds vorticity. A qualitative wake, with no Reynolds number.
kind: vortex
precision: single
time: {dt: 0.1, steps: 200}
output: {every: 5}
# Lengths follow the body's mean edge, 0.3 m: half of it for the core and for merging, and one and
# a half for splitting.
core_radius: 0.15
freestream: [0, 0, 1]
bodies:
  - {shape: {sphere: {radius: 1.0}}, condition: shedding}
decay: 0.5
reseeding:
  max_length: 0.45
  merge: {distance: 0.15, parallel_deg: 30}
  min_circulation: 1.0e-3
  keep: {box: {min: [-8, -8, -8], max: [8, 8, 8]}}
limits: {segments: 20000}
tracers:
  - {region: {cylinder: {center: [0, 0, -2], radius: 0.6}}, per_step: 25}
