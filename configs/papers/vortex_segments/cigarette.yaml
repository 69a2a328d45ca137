# Figure 5.3: weak elements rise from a small disc and fade, stirring the smoke round them.
kind: vortex
precision: single
time: {dt: 0.01, steps: 300}
output: {every: 10}
core_radius: 0.03
freestream: [0, 0, 0.5]
emitters:
  - {region: {cylinder: {radius: 0.05}}, per_step: 2, length: 0.05, circulation: 0.025}
# Elements last ln(100) / 2.3 = 2 s, so about 400 are left.
decay: 2.3
reseeding: {min_circulation: 2.5e-4}
tracers:
  - {region: {cylinder: {radius: 0.02}}, per_step: 30}
