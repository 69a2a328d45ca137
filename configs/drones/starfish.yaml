# Five arms with a rotor each. The first has no sensor.
extends: design.yaml
body: {file: meshes/starfish.mesh}
material: {youngs_modulus: 3000}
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
