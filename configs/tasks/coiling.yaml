# One gripper winds a rope round a cone. Standing still earns 7.0; the best published return is 11.73.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [-0.6, 0.265, 0.012], to: [0.58, 0.265, 0.012]}
      elements: 59
      radius: 0.01
      inextensible: true
      material:
        {youngs_modulus: 1.0e+3, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {mass_per_length: 0.05, twist_inertia: 50}
  contact: {edges_apart: 3}
  # With the rope's 0.25, these give 0.1 and 0.7 in sliding.
  floor: {friction: 0.04}
  bodies:
    - {shape: {cone: {center: [0, 0, 0.15], radius: 0.25, height: 0.3}}, friction: 1.96}
  grippers:
    - {vertex: 1, base: [-0.25, -0.4]}
  # Any further in y would start the rope inside the cone.
  shift: [0.025, 0.01, 0]
  reward:
    exponential: true
    terms:
      - {term: distance, of: {rod: 0}, to: {point: [0, 0, 0.15]}, weight: -0.1}
  success:
    - {test: sweep, of: {rod: 0}, to: {bodies: [0]}, absolute: true, at_least: 0.5556}  # 200 degrees
    - {test: surface_distance, of: {rod: 0}, to: {bodies: [0]}, at_most: 0.03, share: 0.7}
