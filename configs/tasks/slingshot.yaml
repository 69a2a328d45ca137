# A gripper draws a rubber band and lets go, to shoot a ball at a cube. Standing still earns 6.90;
# the best published return is 11.07.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [0, 0, 0.21], to: [0.22, 0, 0.21]}
      elements: 11
      radius: 0.01
      # With the bodies' 0.3, the friction is 0.02.
      material: {shear_modulus: 0, friction: 0.00133, damping: 30, twist_damping: 20}
      # The published 7.9e-4 N m^2 stores little, but has no bound where the loosed band folds.
      section: {bending_stiffness: 0, stretch_stiffness: 251.33, mass_per_length: 0.05, twist_inertia: 50}
      pinned: [0, 1, 10, 11]
  contact: {edges_apart: 3}
  floor: {friction: 0.3}
  bodies:
    - {shape: {sphere: {center: [0.12, 0.06, 0.2], radius: 0.02}}, density: 200, friction: 0.3}
    - {shape: {box: {center: [0.12, 0.23, 0.22], size: [0.08, 0.08, 0.08]}}, density: 20, friction: 0.3}
    - {shape: {box: {center: [0.12, 1, 0.09], size: [0.8, 1.9, 0.18]}}, friction: 0.3}
  grippers:
    - {vertex: 6, base: [-0.33, -0.65]}
  steps: 30
  release_wait: 0.2
  reward:
    terms:
      - {term: position, of: {bodies: [1]}, axis: [0, 1, 0], beyond: 0, cap: 5, weight: 1}
  success:
    - {test: position, of: {bodies: [1]}, axis: [0, 1, 0], since_start: true, at_least: 0.1}
    # The ball has come as far as the cube was, and the band has not been pushed into the cube.
    - {test: position, of: {bodies: [0]}, axis: [0, 1, 0], since_start: true, at_least: 0.11}
    - {test: gap, of: {rod: 0}, to: {bodies: [1]}, at_least: 0.005, when: always}
  # A hand that drags the taut band over a post makes its contact unstable, and that throws the ball.
  failure:
    - {test: distance, of: {grippers: [0]}, to: {vertices: [0, 1]}, at_most: 0.03}
    - {test: distance, of: {grippers: [0]}, to: {vertices: [10, 11]}, at_most: 0.03}
