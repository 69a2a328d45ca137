# The same stream past a body that turns about an axis across it. Its lobes shed more strongly than
# the sphere, so its wake needs more decay.
extends: sphere.yaml
bodies:
  - shape: {file: lobed_body.obj, rotate: {axis: [1, 0, 0], angle_deg: 90}}
    condition: shedding
    faces: 288
    motion: {spin: [0, 0.5, 0]}
decay: 0.9
