# 10 cm of suture, clamped level at one end, swings down under its weight.
# It is stiff, so the automatic step is a microsecond. Or add: solver.method=implicit time.dt=0.001
kind: rod
time: {dt: auto, duration: 0.3}
output: {interval: 0.005}
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0], to: [0.1, 0, 0]}
    elements: 50
    radius: 0.0002
    material: {youngs_modulus: 7.5e+8, density: 1100, damping: 40}
    root: clamped
