# A small ring slips through a large one, widens, and is overtaken in turn, every 4.2903 s.
kind: vortex
time: {dt: 0.02, steps: 600}
output: {every: 10}
core_radius: 0.1
rings:
  - {radius: 1.0, circulation: 1.0, segments: 256}
  - {radius: 0.6, circulation: 1.0, segments: 256}
