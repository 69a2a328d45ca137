# A cat's tail, drawn as a B-spline and held up against gravity by its natural shape. Its root is
# shaken for 1.2 s, and it then returns to the drawing.
kind: strand
time: {dt: 0.001, duration: 20}
output: {interval: 0.1}
gravity: [0, 0, -9.81]
rods:
  - curve:
      points_as: control_points
      points:
        - [0, 0, 0]
        - [0.07, 0, 0.01]
        - [0.13, 0.02, 0.08]
        - [0.09, 0.03, 0.17]
        - [0.11, -0.01, 0.25]
        - [0.18, -0.04, 0.25]
        - [0.19, -0.04, 0.2]
    elements: 8
    radius: [0.014, 0.007]
    material: {youngs_modulus: 1.5e+6, poisson_ratio: 0.4, density: 1000, damping: 2, relaxation_time: 0.01}
    rest_shape: balanced
    root:
      motion:
        waypoints:
          - [0.15, 0, 0.04, 0.02, 0, 0, 0.4]
          - [0.45, 0, -0.04, -0.02, 0, 0, -0.4]
          - [0.75, 0, 0.04, 0.02, 0, 0, 0.4]
          - [1.05, 0, -0.04, -0.02, 0, 0, -0.4]
          - [1.2, 0, 0, 0, 0, 0, 0]
