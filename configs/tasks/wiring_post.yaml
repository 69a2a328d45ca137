# One gripper lays a rope in an S between two posts. The best published return is 64.31.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [0.3, 0.05, 0.012], to: [0.88, 0.05, 0.012]}
      elements: 29
      radius: 0.01
      inextensible: true
      material:
        {youngs_modulus: 1.0e+4, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {mass_per_length: 0.05, twist_inertia: 50}
  contact: {edges_apart: 3}
  # With the rope's 0.25, these give 0.1 and 0.7 in sliding.
  floor: {friction: 0.04}
  bodies:
    - {shape: {cylinder: {center: [0.28, 0.14, 0.02], radius: 0.02, height: 0.04}}, friction: 1.96}
    - {shape: {cylinder: {center: [0.1, 0.275, 0.02], radius: 0.02, height: 0.04}}, friction: 1.96}
  grippers:
    - {vertex: 3, base: [-0.2, -0.25]}
  reward:
    exponential: true
    terms:
      - term: chamfer
        of: {rod: 0}
        to:
          points: [[-0.05, 0.3, 0.01], [0.09, 0.31, 0.01], [0.125, 0.295, 0.01], [0.198, 0.198, 0.01],
                   [0.255, 0.12, 0.01], [0.3, 0.09, 0.01], [0.425, 0.06, 0.01]]
          samples: 30
        weight: -1
      - {term: position, of: {rod: 0}, beyond: 0.04, mean: true, weight: -1}
      - {term: distance, of: {vertex: 15}, to: {point: [0.198, 0.198, 0]}, planar: true, beyond: 0.02, weight: -5}
  success:
    # A rope that passes a post makes about half a turn round it, to the left or to the right.
    - {test: sweep, of: {rod: 0}, to: {bodies: [0]}, at_least: 0.35}
    - {test: sweep, of: {rod: 0}, to: {bodies: [1]}, at_most: -0.35}
    # Where it passes each post, it lies below the top.
    - {test: nearest_height, of: {bodies: [0, 1]}, to: {rod: 0}, planar: true, at_most: 0.02}
