# Two rotors on its back. The trunk is of a softer material.
extends: design.yaml
body: {file: meshes/elephant.mesh}
mesh_stiffening: 1.4
material: {youngs_modulus: 6000}
materials:
  - {min: [0.7, -0.6], max: [1.3, 0.3], youngs_modulus: 3e3}
rotors:
  - {at: [-0.712, 0.715]}
  - {at: [0.647, 0.845]}
central_sensor: {at: [-0.194, 0.325]}
sensors:
  - {at: [1.101, -0.325]}
  - {at: [-0.842, -0.715]}
  - {at: [0.259, -0.715]}
