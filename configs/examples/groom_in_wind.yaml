# 120 hairs that rest as drawn on a head, which turns from side to side in a gusty wind.
# groom.py writes the curves. With wind=null and both motions null, nothing moves.
kind: strand
time: {dt: 0.004, duration: 1.5}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
wind: {velocity: [0.8, 0, 0], gust: {amplitude: [0.4, 0.2, 0], period: 0.7}}
rods:
  - curve: {file: groom.csv}
    elements: 8
    radius: 5.0e-5
    material: {youngs_modulus: 5.0e+9, poisson_ratio: 0.48, density: 1300, friction: 0.3, relaxation_time: 0.01}
    rest_shape: balanced
    root:
      motion: &turning {swing: {axis: [0, 0, 1], amplitude_deg: 25, period: 1.5}, pivot: [0, 0, 0]}
bodies:
  - {shape: {sphere: {radius: 0.09}}, friction: 0.3, motion: *turning}
