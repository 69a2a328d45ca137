# A rope lies half a turn round a post, with 0.1 N on one end. Friction holds the other up to
# 0.1 exp(0.3 pi) = 0.257 N, so of these two cases the first stays and the second slips.
kind: rod
time: {dt: auto, duration: 1}
output: {interval: 0.02}
rods:
  - curve:
      points: [[0.1, -0.2, 0], [0.1, -0.1, 0], [0.1, -0.03, 0], [0.1, 0, 0],
               [0.0966, 0.0259, 0], [0.0866, 0.05, 0], [0.0707, 0.0707, 0], [0.05, 0.0866, 0],
               [0.0259, 0.0966, 0], [0, 0.1, 0], [-0.0259, 0.0966, 0], [-0.05, 0.0866, 0],
               [-0.0707, 0.0707, 0], [-0.0866, 0.05, 0], [-0.0966, 0.0259, 0], [-0.1, 0, 0],
               [-0.1, -0.03, 0], [-0.1, -0.1, 0], [-0.1, -0.2, 0]]
    elements: 60
    radius: 0.005
    rest_shape: straight
    section: {bending_stiffness: 0, twist_stiffness: 0}
    material: {youngs_modulus: 1.0e+6, density: 800, friction: 0.3, damping: 10}
    loads:
      - {at: 0, force: [0, -0.1, 0], ramp: 0.2}
      - {at: 1, force: [0, -0.24, 0], ramp: 0.2}
bodies:
  - shape: {cylinder: {radius: 0.095, height: 0.1}}
    friction: 0.3
sweep:
  grid: {rods.0.loads.1.force.1: [-0.24, -0.28]}
