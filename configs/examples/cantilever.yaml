# A clamped beam sags under its own weight. Beam theory gives 14.7 mm; these 3,840 tetrahedra, 11.7.
kind: fem
mode: static
gravity: [0, 0, -9.81]
body: {box: {min: [0, 0, 0], max: [1, 0.1, 0.1], cells: [40, 4, 4]}}
material: {youngs_modulus: 1.0e8, poisson_ratio: 0.3, density: 1000}
fixed:
  - {min: [0, 0, 0], max: [0, 0.1, 0.1]}
probes: {tip: [1, 0.05, 0.05]}
