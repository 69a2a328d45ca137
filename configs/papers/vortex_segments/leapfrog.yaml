# Figure 5.4: two rings of one circulation and different radii pass through each other in turn.
kind: vortex
precision: single
time: {dt: 0.02, steps: 600}
output: {every: 10}
core_radius: 0.1
rings:
  - {radius: 1.0, segments: 256}
  - {radius: 0.6, segments: 256}
tracers:
  - {region: {torus: {radius: 1.0, tube_radius: 0.1}}, count: 2000, group: 0}
  - {region: {torus: {radius: 0.6, tube_radius: 0.1}}, count: 2000, group: 1}
