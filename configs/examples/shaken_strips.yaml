# A dataset of 2D strips that are shaken at the foot. They share a mesh, so they run in SIMD lanes.
kind: fem
precision: single
time: {dt: auto, duration: 1}
output: {interval: 0.02}
gravity: [0, -9.81]
body: {box: {min: [0, 0], max: [0.06, 0.4], cells: [4, 24]}}
material: {youngs_modulus: 1.0e6, damping: 0.0002}
driven:
  - max: [0.06, 0]
    motion: {oscillate: {amplitude: [0.03, 0], period: 0.5}}
probes: {top: [0.03, 0.4]}
sweep:
  samples: 32
  random:
    material.youngs_modulus: {log_uniform: [5.0e5, 2.0e6]}
    driven.0.motion.oscillate.period: {uniform: [0.3, 0.8]}
