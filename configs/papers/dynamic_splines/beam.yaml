# The beam of Valentini and Pezzuti: 1 kg and 0.5 m, pinned at the top. A tracker is clipped to its
# tip at 1 s, pulls it aside and lets go at 5 s. The path, the spring and the drag are our own.
kind: spline
start: equilibrium
time: {dt: 0.01, duration: 10}
output: {interval: 0.01}
gravity: [0, -9.81, 0]
rods:
  - curve: {from: [0, 0, 0], to: [0, -0.5, 0]}
    radius: 0.005
    material: {youngs_modulus: 1.0e+6, poisson_ratio: 0.45, damping: 0.5}
    section: {mass_per_length: 2}
    root: pinned
tracker:
  samples: [[1, 0, -0.531226, 0], [4, 0.25, -0.45, 0]]
  interpolation: minimum_jerk
  stiffness: 200
  damping: 2
  release: 5
solver: {stretch_rule: gauss}
