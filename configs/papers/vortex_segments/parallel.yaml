# Figure 5.2: two opposed tubes, 1 m apart, sink together. Their bend grows by Crow's instability
# until they touch, and they become a row of rings.
kind: vortex
precision: single
time: {dt: 0.08, duration: 16}
output: {interval: 0.4}
core_radius: 0.15
tubes:
  - curve:
      from: [-9, 0.5, 0]
      to: [9, 0.5, 0]
      bend: {amplitude: [0, 0.2, 0.22], waves: 3}
    circulation: 1
    segments: 900
    scatter: {radius: 0.05, length: 0.2}
  - curve:
      from: [-9, -0.5, 0]
      to: [9, -0.5, 0]
      bend: {amplitude: [0, -0.2, 0.22], waves: 3}
    circulation: -1
    segments: 900
    scatter: {radius: 0.05, length: 0.2}
reseeding:
  max_length: 0.3
  merge: {distance: 0.35, opposed_deg: 120}
  min_circulation: 0.01
tracers:
  - region: {cylinder: {center: [0, 0.5, 0], axis: [1, 0, 0], radius: 0.3, length: 18}}
    count: 1500
  - region: {cylinder: {center: [0, -0.5, 0], axis: [1, 0, 0], radius: 0.3, length: 18}}
    count: 1500
    group: 1
planes:
  # Halves of the two planes of symmetry, which meet where the tubes will touch. One tube starts
  # through the first, and one end of a ring ends up through the second.
  - {name: across, corner: [0, 0, -7], side_a: [0, 3, 0], side_b: [0, 0, 9]}
  - {name: between, corner: [0, 0, -7], side_a: [0, 0, 9], side_b: [3, 0, 0]}
