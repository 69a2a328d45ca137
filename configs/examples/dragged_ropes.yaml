# A dataset of ropes that a gripper drags at random about a post, each grasped somewhere else.
kind: rod
precision: single
time: {dt: auto, duration: 2}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
floor: {friction: 0.3}
rods:
  - curve: {from: [-0.25, 0, 0.005], to: [0.25, 0, 0.005]}
    elements: 40
    radius: 0.005
    material: {youngs_modulus: 1.0e+6, poisson_ratio: 0.4, density: 800, friction: 0.3}
bodies:
  - shape: {cylinder: {center: [0, 0.06, 0.025], radius: 0.02, height: 0.05}}
    friction: 0.5
grippers:
  - at: 0
    motion: {random_walk: {speed: 0.25, hold: 0.5, axes: [1, 1, 0]}}
sweep:
  random: {grippers.0.at: {uniform: [0, 1]}}
  samples: 32
