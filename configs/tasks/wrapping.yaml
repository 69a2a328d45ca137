# Two grippers put a rubber loop round three posts. Standing still earns 73.4; the best published
# return is 162.68.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {circle: {center: [0.6, 0, 0.012], radius: 0.14}}
      elements: 50
      radius: 0.01
      rest_shape: straight
      material:
        {youngs_modulus: 1.0e+4, shear_modulus: 0, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {stretch_stiffness: 31.416, mass_per_length: 0.05688, twist_inertia: 50}
  contact: {edges_apart: 3}
  # With the loop's 0.25, these give 0.1 and 0.7 in sliding.
  floor: {friction: 0.04}
  bodies:
    - {shape: {cylinder: {center: [0.45, 0.115, 0.02], radius: 0.015, height: 0.04}}, friction: 1.96}
    - {shape: {cylinder: {center: [0.45, -0.115, 0.02], radius: 0.015, height: 0.04}}, friction: 1.96}
    - {shape: {cylinder: {center: [0.25, 0, 0.02], radius: 0.015, height: 0.04}}, friction: 1.96}
  grippers:
    - {vertex: 17, base: [-0.05, 0.45]}
    - {vertex: 33, base: [-0.05, -0.45]}
  arms: {lowest: 0.04}
  # Any further would start the loop inside a post.
  shift: [0.015, 0.015, 0]
  reward:
    offset: 2
    terms:
      - {term: winding, of: {rod: 0}, to: {bodies: [0, 1, 2]}, absolute: true, target: 1, squared: true, mean: true, weight: -1}
      - {term: distance, of: {bodies: [0, 1, 2]}, to: {rod: 0}, beyond: 0.015, weight: -1}
  success:
    - {test: winding, of: {rod: 0}, to: {bodies: [0, 1, 2]}, absolute: true, at_least: 1}
    # Where it passes each post, it lies below the top.
    - {test: nearest_height, of: {bodies: [0, 1, 2]}, to: {rod: 0}, planar: true, at_most: 0.02}
  failure:
    # 1.2 times the loop's length.
    - {test: distance, of: {grippers: [0]}, to: {grippers: [1]}, at_least: 1.055}
