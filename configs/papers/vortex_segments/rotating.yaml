# The same stream past a body that turns about an axis across it. With the sphere's step, core and
# merging, the number of segments runs away.
extends: sphere.yaml
time: {dt: 0.2}
core_radius: 0.25
bodies:
  - shape: {file: lobed_body.obj, rotate: {axis: [1, 0, 0], angle_deg: 90}}
    condition: shedding
    faces: 288
    motion: {spin: [0, 0.5, 0]}
reseeding:
  max_length: 0.5
  merge: {distance: 0.2, opposed_deg: 130, parallel_deg: 40}
  min_circulation: 5.0e-3
