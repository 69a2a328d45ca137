# It lies level: upright, as the thesis lists it, it would buckle under its own weight.
extends: design.yaml
body: {file: meshes/long_rod.mesh}
mesh_stiffening: 6.6
material: {youngs_modulus: 6000, damping: 0.01}
excitation: {amplitude: 0.7}
controller: {weights: {shape: 3, shape_rate: 0.3}}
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
