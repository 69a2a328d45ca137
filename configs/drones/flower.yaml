# Four petals on narrow necks, along +x, +y, -x and -y. Each has an inner and an outer
# rotor and sensor, in that order. The last rotor is in the middle.
extends: design.yaml
body: {file: meshes/flower.mesh}
mesh_stiffening: 2.9
material: {youngs_modulus: 6000, damping: 0.01}
# Even thrust would fold the petals by over 1 rad, and long holds would flip them.
excitation:
  mean: [1.2, 0.6, 1.2, 0.6, 1.2, 0.6, 1.2, 0.6, 2.8]
  amplitude: 0.55
  min_hold: 0.03
  max_hold: 0.12
# Folded petals swing in their own plane, unseen, unless the controller damps the shape.
controller: {weights: {shape: 3, shape_rate: 0.3}}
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
