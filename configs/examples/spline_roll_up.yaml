# A moment of 2 pi EI / length at its tip rolls a beam up into a full circle.
kind: spline
mode: static
rods:
  - curve: {from: [0, 0, 0], to: [1, 0, 0]}
    control_points: 24
    radius: 0.01
    section: {stretch_stiffness: 1.0e+5, bending_stiffness: 1, twist_stiffness: 0.8}
    material: {density: 1000}
    root: clamped
    loads: [{torque: [0, -6.283185307179586, 0]}]
