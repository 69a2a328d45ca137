# A thick rod of soft gel, clamped level at one end, falls and hangs.
# Its edges are a sixth of its radius. Or add: solver.method=implicit time.dt=0.002
kind: rod
time: {dt: auto, duration: 1.5}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0], to: [0.2, 0, 0]}
    elements: 100
    radius: 0.012
    material: {youngs_modulus: 1.0e+4, poisson_ratio: 0.5, density: 1000, damping: 8}
    root: clamped
