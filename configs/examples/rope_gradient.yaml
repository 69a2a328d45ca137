# How should the gripper move for the rope's free end to reach a point?
# results.csv has the loss and its derivatives by the materials, and constants/gradient the rest.
kind: rod
time: {dt: auto, duration: 1}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0], to: [0, 0, -0.5]}
    elements: 25
    radius: 0.005
    material: {youngs_modulus: 1.0e+6, density: 800, damping: 1}
grippers:
  - at: 0
    motion: {waypoints: [[0.3, 0.1, 0, 0], [0.6, 0, 0.1, 0], [1, 0, 0, 0.05]]}
gradient:
  targets: [{at: 1, point: [0.3, 0, -0.3]}]
