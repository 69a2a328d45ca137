# A clamped rod that sags far under its own weight, which is 10 EI / L^2.
# The elastica has its tip at x = 0.656354, z = -0.700200: see tip_x and tip_z in results.csv.
kind: rod
mode: static
gravity: [0, 0, -9.81]
rods:
  - curve: {from: [0, 0, 0], to: [1, 0, 0]}
    elements: 64
    radius: 0.005
    material: {youngs_modulus: 1.5696e+8, poisson_ratio: 0.3, density: 1000}
    root: clamped
