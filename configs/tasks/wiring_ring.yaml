# Two grippers thread a limp cable through two arches. No hand fits through one, so each must push
# the cable through, for the other to take it on the far side.
kind: manipulation
precision: single
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [0.3, 0, 0.012], to: [0.89, 0, 0.012]}
      elements: 59
      radius: 0.01
      inextensible: true
      material:
        {youngs_modulus: 1.0e+3, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {mass_per_length: 0.1, twist_inertia: 100}
  contact: {edges_apart: 4}
  # With the cable's 0.25, these give 0.1 in sliding.
  floor: {friction: 0.04}
  bodies:
    - shape: {torus: {center: [0.27, 0, 0.008], axis: [1, 0, 0], radius: 0.04, tube_radius: 0.008}}
      friction: 0.04
    - shape: {torus: {center: [0.09, -0.27, 0.008], axis: [0, 1, 0], radius: 0.04, tube_radius: 0.008}}
      friction: 0.04
  grippers:
    - {vertex: 12, base: [0.55, -0.45]}
    - {vertex: 0, base: [-0.3, 0]}
  arms: {max_move: 0.005}
  tuning: {episodes: 256, population: 8, segment_steps: 50, sigma: 0.1, learning_rate: 5.0e-4}
  reward:
    exponential: true
    terms: [&to_goal {term: distance, of: {vertex: 0}, to: {point: [0.09, -0.33, 0.01]}, weight: -5}]
  success:
    - &first {test: threadings, of: {rod: 0}, to: {bodies: [0]}, absolute: true, at_least: 1, at_most: 1}
    - &second {test: threadings, of: {rod: 0}, to: {bodies: [1]}, absolute: true, at_least: 1, at_most: 1}
  failure:
    # A hand has reached into a ring.
    - {test: distance, of: {grippers: [0, 1]}, to: {bodies: [0, 1]}, at_most: 0.048, share: 0}
  plan:
    about: >-
      Thread the cable, with vertex 0 first, through ring 0 (body 0, which faces x) and then through
      ring 1 (body 1, which faces y). A gripper must stay 0.048 m from the centre of each ring.
    moves: [dx, dy]
    settle: 0.02
    stages:
      - about: Push the tip of the cable through ring 0.
        grasps: [{gripper: 0, from: 4, to: 24}]
        reward:
          exponential: true
          terms:
            - {term: distance, of: {vertex: 0}, to: {point: [0.18, 0, 0.01]}, weight: -5}
            - &in_first {term: curve_distance, of: {bodies: [0]}, to: {rod: 0}, beyond: 0.015, weight: -20}
            - &clear {term: distance, of: {grippers: [0, 1]}, to: {bodies: [0, 1]}, short_of: 0.06, weight: -10}
        done: [*first, {test: position, of: {vertex: 0}, axis: [1, 0, 0], at_most: 0.21}]
      - about: Take the cable beyond ring 0, and lay its end before ring 1, pointing at it.
        grasps: [{gripper: 1, to: 4}]
        reward:
          exponential: true
          terms:
            - {term: distance, of: {vertex: 0}, to: &before {point: [0.09, -0.21, 0.01]}, weight: -5}
            - {term: distance, of: {vertex: 10}, to: {point: [0.09, -0.11, 0.01]}, weight: -5}
            - *in_first
            - *clear
        done: [*first, {test: distance, of: {vertex: 0}, to: *before, at_most: 0.03}]
      - about: Push the tip of the cable through ring 1.
        grasps: [{gripper: 0, from: 4, to: 24}]
        reward:
          exponential: true
          terms:
            - *to_goal
            - {term: curve_distance, of: {bodies: [1]}, to: {rod: 0}, beyond: 0.015, weight: -20}
            - *clear
        done: [*first, *second]
