# 1,000 random hairs, from smooth to wavy, with four elements to their shortest wave. They are fitted
# and balanced, stiffened where they would be unstable, and then stay as they are under gravity.
kind: strand
time: {dt: 0.01, steps: 10}
output: {every: 10, fields: [vertices/position]}
gravity: [0, 0, -9.81]
rods:
  - &hair
    curve: {random: {count: 200, length: 0.3, waves: 1}}
    elements: 4
    radius: 5.0e-5
    material: {youngs_modulus: 5.0e+9, poisson_ratio: 0.48, density: 1300}
    rest_shape: balanced
    stiffen: 1.5
  - {<<: *hair, elements: 6, curve: {random: {count: 200, length: 0.3, waves: 1.5}, translate: [0.6, 0, 0]}}
  - {<<: *hair, elements: 8, curve: {random: {count: 200, length: 0.3, waves: 2}, translate: [1.2, 0, 0]}}
  - {<<: *hair, elements: 10, curve: {random: {count: 200, length: 0.3, waves: 2.5}, translate: [1.8, 0, 0]}}
  - {<<: *hair, elements: 12, curve: {random: {count: 200, length: 0.3, waves: 3}, translate: [2.4, 0, 0]}}
