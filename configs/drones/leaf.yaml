# A thin sheet. Only its coarse mesh keeps it from hanging like cloth.
extends: design.yaml
body: {file: meshes/leaf.mesh}
material: {youngs_modulus: 3000, damping: 0.01}
excitation: {amplitude: 1}
controller: {weights: {position: 4}}
rotors:
  - {at: [0.6, 0.9, 0.038]}
  - {at: [-0.6, 0.9, 0.038]}
  - {at: [-0.6, -1.2, 0.038]}
  - {at: [0.6, -1.2, 0.038]}
central_sensor: {at: [0, 0, 0.038]}
sensors:
  - {at: [0.6, 0.9, 0.038]}
  - {at: [-0.6, 0.9, 0.038]}
  - {at: [-0.6, -1.2, 0.038]}
  - {at: [0.6, -1.2, 0.038]}
