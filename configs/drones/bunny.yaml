# A rotor on each ear, and one between them.
extends: design.yaml
body: {file: meshes/bunny.mesh}
mesh_stiffening: 1.5
material: {youngs_modulus: 6000}
rotors:
  - {at: [-0.336, 0.875]}
  - {at: [0, 0.175]}
  - {at: [0.336, 0.875]}
central_sensor: {at: [0, -0.292]}
sensors:
  - {at: [-0.336, 0.758]}
  - {at: [0.336, 0.758]}
  - {at: [0, -0.7]}
