# Two rings run into each other and reconnect. Without reseeding.merge they only stretch.
kind: vortex
time: {dt: 0.02, steps: 400}
output: {every: 20}
core_radius: 0.1
rings:   # Each axis leans 20 degrees towards the other ring.
  - {center: [-1.2, 0, 0], axis: [0.3420201433256687, 0, 0.9396926207859084], segments: 128}
  - {center: [1.2, 0, 0], axis: [-0.3420201433256687, 0, 0.9396926207859084], segments: 128}
reseeding:
  max_length: 0.1
  merge: {distance: 0.05}
  min_circulation: 0.01
