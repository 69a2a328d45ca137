# A ring. With nothing in its middle, the central sensor is on it.
extends: design.yaml
body: {file: meshes/donut.mesh}
mesh_stiffening: 3.8
material: {youngs_modulus: 10000, damping: 0.006}
excitation: {amplitude: 1.5}
rotors:
  - {at: [1.043, 1.043, 0.18]}
  - {at: [-1.043, 1.043, 0.18]}
  - {at: [-1.043, -1.043, 0.18]}
  - {at: [1.043, -1.043, 0.18]}
central_sensor: {at: [-1.475, 0, 0.18]}
sensors:
  - {at: [1.043, 1.043, 0.18]}
  - {at: [-1.043, 1.043, 0.18]}
  - {at: [-1.043, -1.043, 0.18]}
  - {at: [1.043, -1.043, 0.18]}
