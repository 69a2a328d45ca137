# A stylus takes the tip of a rubber strip, lifts it, twists it and lets go. It reports millimetres
# in its own axes, so the corners of an 80 mm cube calibrate it. The samples are made up. Live:
#   lissom run spline_stylus.yaml tracker.live=true < stylus_samples.csv
kind: spline
start: equilibrium
time: {dt: 0.002, duration: 4}
output: {interval: 0.04}
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0.15], to: [0.25, 0, 0.15]}
    ellipse: {semi_axis_1: 0.004, semi_axis_2: 0.01}
    material: {youngs_modulus: 2.0e+7, poisson_ratio: 0.45, density: 1100, damping: 2,
               twist_damping: 50}
    root: clamped
tracker:
  file: stylus_samples.csv
  scale: 0.001
  stiffness: 50
  damping: 0.5
  turning_stiffness: 0.2
  turning_damping: 0.001
  calibration: {file: stylus_calibration.csv, max_residual: 0.001}
camera: {position: [0.3, -0.5, 0.35], look_at: [0.1, 0, 0.12]}
