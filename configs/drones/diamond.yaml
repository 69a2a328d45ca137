# A hollow gem, braced by a spring.
extends: design.yaml
body: {file: meshes/diamond.mesh}
mesh_stiffening: 1.5
material: {youngs_modulus: 6000}
springs:
  - {from: [-0.55, 0.33], to: [0.55, 0.33], stiffness: 50, damping: 0.1}
rotors:
  - {at: [-0.597, 0.568]}
  - {at: [-0.23, 0.71]}
  - {at: [0.23, 0.71]}
  - {at: [0.597, 0.568]}
central_sensor: {at: [0, 0.615]}
sensors:
  - {at: [-0.276, 0.615]}
  - {at: [0.276, 0.615]}
  - {at: [-0.551, 0.521]}
  - {at: [0.551, 0.521]}
  - {at: [-0.551, 0.142]}
  - {at: [0.551, 0.142]}
  - {at: [-0.276, -0.331]}
  - {at: [0.276, -0.331]}
