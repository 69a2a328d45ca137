# Figure 5.1: two tubes cross at 120 degrees, 0.6 m apart. They bend until they are opposed, cancel
# there, and part as two U shapes.
kind: vortex
precision: single
time: {dt: 0.1, duration: 24}
output: {interval: 0.4}
core_radius: 0.2
tubes:
  - curve: {from: [-5.196, -3, 0.3], to: [5.196, 3, 0.3]}
    segments: 600
    scatter: {radius: 0.1, length: 0.2}
  - curve: {from: [5.196, -3, -0.3], to: [-5.196, 3, -0.3]}
    segments: 600
    scatter: {radius: 0.1, length: 0.2}
reseeding:
  max_length: 0.3
  merge: {distance: 0.55, opposed_deg: 110}
  min_circulation: 0.01
planes:
  # Its lower edge is the axis of symmetry, between the tubes. The upper tube starts through it.
  - {name: across, corner: [0, -3, 0], side_a: [0, 7, 0], side_b: [0, 0, 3]}
