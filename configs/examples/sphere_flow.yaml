# Potential flow past a sphere. The exact z components of probes/velocity are 1.148148 and 0.875.
kind: vortex
time: {steps: 0}
core_radius: 0.1
freestream: [0, 0, 1]
bodies:
  - shape: {sphere: {center: [0, 0, 0], radius: 1.0}}  # or {file: body.stl}
    condition: slip  # or shedding
probes: {points: [[1.5, 0, 0], [0, 0, -2]]}
