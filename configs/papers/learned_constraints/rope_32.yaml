# A rope that swings down from one end.
kind: pbd_rope
time: {dt: 0.005, steps: 500}
output: {every: 25, fields: [particles/position]}
particles: 32
spacing: 0.1
pinned: [0]
random_start: {bend: 0.3}
gravity: [0, -9.81]
drag: 1
iterations: 20
