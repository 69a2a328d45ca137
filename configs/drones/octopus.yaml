# Eight drooping arms with a rotor each, and one on the head.
extends: design.yaml
body: {file: meshes/octopus.mesh}
mesh_stiffening: 2.9
material: {youngs_modulus: 10000, damping: 0.004}
# Its arms point down and out, so it is slow to move sideways.
controller: {weights: {position: 20}}
rotors:
  - {at: [1.15, 0, -0.111]}
  - {at: [0.813, 0.813, -0.111]}
  - {at: [0, 1.15, -0.111]}
  - {at: [-0.813, 0.813, -0.111]}
  - {at: [-1.15, 0, -0.111]}
  - {at: [-0.813, -0.813, -0.111]}
  - {at: [0, -1.15, -0.111]}
  - {at: [0.813, -0.813, -0.111]}
  - {at: [0, 0, 0.175]}
central_sensor: {at: [0, 0, 0.175]}
sensors:
  - {at: [1.15, 0, -0.111]}
  - {at: [0.813, 0.813, -0.111]}
  - {at: [0, 1.15, -0.111]}
  - {at: [-0.813, 0.813, -0.111]}
  - {at: [-1.15, 0, -0.111]}
  - {at: [-0.813, -0.813, -0.111]}
  - {at: [0, -1.15, -0.111]}
  - {at: [0.813, -0.813, -0.111]}
