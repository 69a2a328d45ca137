# A steel spring of eight coils hangs from its top and bounces under its own weight.
# Or add: solver.method=implicit time.dt=0.001
kind: rod
time: {dt: auto, duration: 0.3}
output: {interval: 0.005}
gravity: [0, 0, -9.81]
rods:
  - curve: {helix: {axis: [0, 0, -1], radius: 0.03, pitch: 0.01, turns: 8}}
    elements: 256
    radius: 0.0005
    material: {youngs_modulus: 2.0e+11, poisson_ratio: 0.3, density: 7850, damping: 30}
    root: clamped
