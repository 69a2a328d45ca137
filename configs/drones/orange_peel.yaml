# Five segments that curl upwards.
extends: design.yaml
body: {file: meshes/orange_peel.mesh}
mesh_stiffening: 3.4
material: {youngs_modulus: 500, damping: 0.02}
rotors:
  - {at: [0.9, 0, 0.255]}
  - {at: [0.278, 0.83, 0.27]}
  - {at: [-0.728, 0.513, 0.261]}
  - {at: [-0.728, -0.513, 0.261]}
  - {at: [0.278, -0.83, 0.27]}
central_sensor: {at: [0, 0, 0.209]}
sensors:
  - {at: [0.9, 0, 0.255]}
  - {at: [0.278, 0.83, 0.27]}
  - {at: [-0.728, 0.513, 0.261]}
  - {at: [-0.728, -0.513, 0.261]}
  - {at: [0.278, -0.83, 0.27]}
