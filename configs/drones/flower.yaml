# Four petals on narrow necks, along +x, +y, -x and -y. Each has an inner and an outer
# rotor and sensor, in that order. The last rotor is in the middle.
extends: design.yaml
body: {file: meshes/flower.mesh}
material: {youngs_modulus: 6000, damping: 0.005}
rotors:
  - {at: [1, 0, 0.07]}
  - {at: [1.6, 0, 0.07]}
  - {at: [0, 1, 0.07]}
  - {at: [0, 1.6, 0.07]}
  - {at: [-1, 0, 0.07]}
  - {at: [-1.6, 0, 0.07]}
  - {at: [0, -1, 0.07]}
  - {at: [0, -1.6, 0.07]}
  - {at: [0, 0, 0.112]}
central_sensor: {at: [0, 0, 0.112]}
sensors:
  - {at: [0.8, 0, 0.07]}
  - {at: [1.55, 0, 0.07]}
  - {at: [0, 0.8, 0.07]}
  - {at: [0, 1.55, 0.07]}
  - {at: [-0.8, 0, 0.07]}
  - {at: [-1.55, 0, 0.07]}
  - {at: [0, -0.8, 0.07]}
  - {at: [0, -1.55, 0.07]}
