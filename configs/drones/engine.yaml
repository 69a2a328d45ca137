# Three pairs of fins on a column.
extends: design.yaml
body: {file: meshes/engine.mesh}
mesh_stiffening: 1.6
material: {youngs_modulus: 6000}
rotors:
  - {at: [-0.814, 0.81]}
  - {at: [0.814, 0.81]}
  - {at: [-0.543, 0.27]}
  - {at: [0.543, 0.27]}
  - {at: [-0.814, -0.27]}
  - {at: [0.814, -0.27]}
central_sensor: {at: [0, 0]}
sensors:
  - {at: [-0.814, 0.81]}
  - {at: [0.814, 0.81]}
  - {at: [-0.543, 0.27]}
  - {at: [0.543, 0.27]}
  - {at: [-0.814, -0.27]}
  - {at: [0.814, -0.27]}
