# Two grippers pull apart two ropes that are wound once round each other. The best published return
# is 134.71.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - &rope
      curve: {helix: {center: [0, 0, 0.026], axis: [1, 0, 0], start: [0, -1, 0], radius: 0.015, pitch: 0.5723, turns: 1}}
      elements: 29
      radius: 0.01
      inextensible: true
      rest_shape: straight
      material:
        {youngs_modulus: 5.0e+3, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {mass_per_length: 0.05, twist_inertia: 50}
    - <<: *rope
      curve: {helix: {center: [0, 0, 0.026], axis: [1, 0, 0], start: [0, 1, 0], radius: 0.015, pitch: 0.5723, turns: 1}}
  contact: {edges_apart: 3}
  # With a rope's 0.25, this gives 0.1 in sliding.
  floor: {friction: 0.04}
  grippers:
    - {rod: 0, vertex: 27, base: [0.8, -0.5]}
    - {rod: 1, vertex: 2, base: [-0.2, -0.5]}
  reward:
    terms:
      - {term: chamfer, of: {rod: 0}, to: {rod: 1}, weight: 1}
  success:
    - {test: crossings, of: {rod: 0}, to: {rod: 1}, at_most: 0}
    - {test: gap, of: {rod: 0}, to: {rod: 1}, at_least: 0.05}
