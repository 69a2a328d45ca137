# Two opposed filaments touch and become a row of rings. The series circulation_across falls from
# 0.9 to 0, and circulation_between rises to 1.
kind: vortex
time: {dt: 0.08, duration: 12}
output: {every: 5}
core_radius: 0.15
tubes:
  - curve: {from: [-9, 0.5, 0], to: [9, 0.5, 0], bend: {amplitude: [0, 0.2, 0.22], waves: 3}}
    circulation: 1
    segments: 180
  - curve: {from: [-9, -0.5, 0], to: [9, -0.5, 0], bend: {amplitude: [0, -0.2, 0.22], waves: 3}}
    circulation: -1
    segments: 180
reseeding:
  max_length: 0.15
  merge: {distance: 0.3, opposed_deg: 120}
  min_circulation: 0.01
planes:
  - {name: across, corner: [0, 0, -7], side_a: [0, 3, 0], side_b: [0, 0, 9]}
  - {name: between, corner: [0, 0, -7], side_a: [0, 0, 9], side_b: [3, 0, 0]}
