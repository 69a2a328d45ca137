# An arch with a rotor on each shoulder.
extends: design.yaml
body: {file: meshes/rainbow.mesh}
mesh_stiffening: 1.6
material: {youngs_modulus: 6000}
rotors:
  - {at: [-0.629, 0.385]}
  - {at: [0.629, 0.385]}
central_sensor: {at: [0, 0.5]}
sensors:
  - {at: [-0.907, -0.455]}
  - {at: [-0.557, 0.265]}
  - {at: [0.557, 0.265]}
  - {at: [0.907, -0.455]}
