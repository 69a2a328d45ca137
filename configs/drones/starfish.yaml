# Five arms with a rotor each. The first has no sensor.
extends: design.yaml
body: {file: meshes/starfish.mesh}
mesh_stiffening: 2.8
material: {youngs_modulus: 3000, damping: 0.01}
excitation: {amplitude: 1}
rotors:
  - {at: [1.358, 0, 0.13]}
  - {at: [0.42, 1.226, 0.131]}
  - {at: [-1.099, 0.758, 0.131]}
  - {at: [-1.099, -0.758, 0.131]}
  - {at: [0.42, -1.226, 0.131]}
central_sensor: {at: [0, 0, 0.188]}
sensors:
  - {at: [0.42, 1.226, 0.131]}
  - {at: [-1.099, 0.758, 0.131]}
  - {at: [-1.099, -0.758, 0.131]}
  - {at: [0.42, -1.226, 0.131]}
