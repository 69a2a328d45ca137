# A gripper draws a rubber band back and lets go. The band shoots a ball, which knocks a cube away.
kind: rod
time: {dt: auto, duration: 0.9}
output: {interval: 0.01}
gravity: [0, 0, -9.81]
floor: {friction: 0.2}
rods:
  - curve: {from: [-0.12, 0, 0.02], to: [0.12, 0, 0.02]}
    elements: 24
    radius: 0.004
    rest_length: 0.22
    material: {youngs_modulus: 3.0e+5, density: 1000, friction: 0.1, damping: 5}
    root: pinned
    tip: pinned
grippers:
  - {at: 0.5, motion: {waypoints: [[0.4, 0, -0.07, 0.02]]}, release: 0.5}
bodies:
  # It rolls into the band as that is drawn.
  - shape: {sphere: {center: [0, 0.03, 0.02], radius: 0.02}}
    density: 400
    friction: 0.2
    initial: {velocity: [0, -0.15, 0], spin: [7.5, 0, 0]}
  - shape: {box: {center: [0, 0.3, 0.03], size: [0.06, 0.06, 0.06]}}
    density: 100
    friction: 0.5
