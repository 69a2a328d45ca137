# The blob of the data, from a start that they lack. The pipeline adds the constraint.
kind: pbf
time: {dt: 0.02, steps: 500}
output: {every: 50, fields: [particles/position]}
spacing: 0.1
kernel: poly6_spiky
central_gravity: {strength: 4}
drag: 1
volumes:
  - shape: {box: {center: [0.3, -0.2], size: [0.8, 0.8]}}
    jitter: 0.25
