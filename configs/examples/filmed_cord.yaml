# A rubber cord sags from a gripper, is lifted, and is then pulled straight by 15 N.
# It stands in for the experiment whose masks identify_cord.yaml fits.
kind: rod
time: {dt: 2.0e-5, duration: 1.6}
output: {interval: 0.2}
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0], to: [0.3, 0, 0]}
    elements: 80
    radius: 0.005
    material: {density: 1000, damping: 20}
    section: {stretch_stiffness: 150, bending_stiffness: 0.002, twist_stiffness: 0.001}
    loads: [{at: 1, force: [15, 0, 0], start: 0.8, ramp: 0.4}]
grippers:
  - {at: 0, hold: clamped, motion: {waypoints: [[0.3, 0, 0, 0], [0.7, 0, 0.05, 0.08]]}}
