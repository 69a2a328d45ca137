# A tapered tail that curls upwards against its weight. Its root wags and hops for a second, and it
# then returns to its drawn shape: see max_displacement. With rest_shape as_drawn it sags instead.
kind: strand
time: {dt: 0.002, duration: 6}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
rods:
  - curve:
      points: [[0, 0, 0], [0.1, 0, -0.02], [0.2, 0, 0], [0.27, 0.01, 0.07], [0.28, 0.02, 0.16], [0.24, 0.02, 0.22]]
      corner_deg: 180
    elements: 10
    radius: [0.015, 0.005]
    material: {youngs_modulus: 3.0e+6, density: 1000, damping: 2, relaxation_time: 0.01}
    rest_shape: balanced
    root:
      motion:
        waypoints:
          - [0.15, 0, 0, 0.03, 0, 0, 0.5]
          - [0.4, 0, 0, -0.03, 0, 0, -0.5]
          - [0.65, 0, 0, 0.03, 0, 0, 0.5]
          - [0.9, 0, 0, -0.03, 0, 0, -0.5]
          - [1.05, 0, 0, 0, 0, 0, 0]
