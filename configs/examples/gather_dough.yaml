# Two grippers pull a rope round a ball of dough and drag it over the floor, with a wooden block.
kind: rod
precision: single
time: {dt: auto, duration: 1.5}
output: {interval: 0.03}
gravity: [0, 0, -9.81]
floor: {friction: 0.2}
rods:
  - curve: {from: [-0.25, 0.07, 0.012], to: [0.25, 0.07, 0.012]}
    elements: 40
    radius: 0.012
    material: {youngs_modulus: 1.0e+5, density: 800, friction: 0.3, damping: 5}
grippers:
  - {at: 0, motion: {waypoints: [[0.7, -0.1, -0.1, 0.02], [1.4, -0.05, -0.28, 0.02]]}}
  - {at: 1, motion: {waypoints: [[0.7, 0.1, -0.1, 0.02], [1.4, 0.05, -0.28, 0.02]]}}
bodies:
  - shape: {box: {center: [0.07, 0, 0.02], size: [0.04, 0.04, 0.04]}}
    density: 500
    friction: 0.2
soft_bodies:
  - shape: {sphere: {center: [-0.03, 0, 0.04], radius: 0.04}}
    material: {model: elastoplastic, youngs_modulus: 3.0e+4, yield_stress: 1500, density: 600, friction: 0.2}
solver: {cell: 0.0125}
