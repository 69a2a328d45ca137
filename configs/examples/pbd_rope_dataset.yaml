# Ropes of 8 particles that swing from one end, each from a random shape. A learned constraint takes
# particles/predicted to particles/position. With three numbers in gravity, they are 3D.
kind: pbd_rope
time: {dt: 0.005, steps: 100}
output:
  every: 1
  fields: [particles/position, particles/velocity, particles/predicted]
particles: 8
spacing: 0.1
pinned: [0]
random_start: {direction: true, bend: 1.2, speed: 1}
gravity: [0, -9.81]
drag: 1
iterations: 20
bending: 0.01
sweep: {samples: 32}
dataset:
  split: {train: 0.75, valid: 0.125, test: 0.125}
