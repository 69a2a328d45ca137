# A loose overhand knot is pulled tight by forces on its ends. No strand passes through another.
kind: rod
time: {dt: auto, duration: 2}
output: {interval: 0.04}
rods:
  - curve:
      corner_deg: 180
      points: [[0.1, -0.155, 0.004], [0.075, -0.092, 0.004], [0.053, -0.036, 0.004],
               [0.038, 0.001, 0.004], [0.013, 0.041, -0.006], [-0.024, 0.066, -0.012],
               [-0.061, 0.072, -0.01], [-0.088, 0.057, -0.002], [-0.095, 0.029, 0.007],
               [-0.081, -0.002, 0.012], [-0.046, -0.026, 0.009], [0, -0.035, 0],
               [0.046, -0.026, -0.009], [0.081, -0.002, -0.012], [0.095, 0.029, -0.007],
               [0.088, 0.057, 0.002], [0.061, 0.072, 0.01], [0.024, 0.066, 0.012],
               [-0.013, 0.041, 0.006], [-0.038, 0.001, -0.004], [-0.053, -0.036, -0.004],
               [-0.075, -0.092, -0.004], [-0.1, -0.155, -0.004]]
    elements: 100
    radius: 0.006
    rest_shape: straight
    material: {youngs_modulus: 1.0e+6, density: 800, friction: 0.1, damping: 20, twist_damping: 20}
    loads:
      - {at: 0, force: [2, 0, 0], ramp: 1}
      - {at: 1, force: [-2, 0, 0], ramp: 1}
