# A slender beam with four unevenly placed rotors.
extends: design.yaml
body: {file: meshes/beam.mesh}
material: {youngs_modulus: 700}
rotors:
  - {at: [-0.9, 0.1]}
  - {at: [-0.3, 0.1]}
  - {at: [0.4, 0.1]}
  - {at: [0.9, 0.1]}
central_sensor: {at: [0, 0.1]}
sensors:
  - {at: [-0.9, 0.1]}
  - {at: [-0.3, 0.1]}
  - {at: [0.4, 0.1]}
  - {at: [0.9, 0.1]}
