# It lies level: upright, as the thesis lists it, it would buckle under its own weight.
extends: design.yaml
body: {file: meshes/long_rod.mesh}
material: {youngs_modulus: 6000}
rotors:
  - {at: [-3.2, 0.05]}
  - {at: [-1.6, 0.05]}
  - {at: [0, 0.05]}
  - {at: [1.6, 0.05]}
  - {at: [3.2, 0.05]}
central_sensor: {at: [0, 0.05]}
sensors:
  - {at: [-3.8, 0.05]}
  - {at: [-3.2, 0.05]}
  - {at: [-2.4, 0.05]}
  - {at: [-1.2, 0.05]}
  - {at: [1.2, 0.05]}
  - {at: [2.4, 0.05]}
  - {at: [3.2, 0.05]}
  - {at: [3.8, 0.05]}
