# A rope is lifted from a table by its middle, much as in DLO-Lab's identification. Film it, and fit
# a coarser one: see docs/identification.md.
kind: rod
time: {dt: 3.0e-5, duration: 1.2}
output: {interval: 0.15}
gravity: [0, 0, -9.81]
floor: {height: 0, friction: 0.3}
contact: {between_rods: false}
rods:
  - curve: {from: [0, 0, 0.005], to: [0.6, 0, 0.005]}
    elements: 90
    radius: 0.005
    material: {damping: 30, friction: 0.3}
    section: {stretch_stiffness: 16, bending_stiffness: 0.0015, twist_stiffness: 0.0005, mass_per_length: 0.05}
grippers:
  - {at: 0.5, motion: {relative: true, waypoints: [[1, 0, 0, 0.12]]}}
