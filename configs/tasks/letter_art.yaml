# Two grippers bend three wires into D, L and O, which must keep their shapes when they are let go.
kind: manipulation
precision: single
optimizer: {name: cmaes}
task:
  rods:
    - &wire
      curve: {from: [-0.24, 0.3, 0.012], to: [0.24, 0.3, 0.012]}
      elements: 24
      radius: 0.01
      inextensible: true
      material:
        {youngs_modulus: 1.0e+6, shear_modulus: 1.0e+6, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20, yield_curvature: 2.5, creep_rate: 10}
      section: {mass_per_length: 0.05, twist_inertia: 50}
    - {<<: *wire, curve: {from: [-0.24, 0, 0.012], to: [0.24, 0, 0.012]}}
    - {<<: *wire, curve: {from: [-0.24, -0.3, 0.012], to: [0.24, -0.3, 0.012]}}
  contact: {edges_apart: 3}
  floor: {friction: 0.04}
  grippers:
    - {rod: 1, vertex: 4, holds: edge, base: [-0.6, 0]}
    - {rod: 1, vertex: 19, holds: edge, base: [0.6, 0]}
  arms: {max_move: 0.006, max_turn_deg: 3}
  release_wait: 1
  tuning: {episodes: 256, population: 8, segment_steps: 100, sigma: 0.02, learning_rate: 5.0e-5}
  reward:
    exponential: true
    terms:
      - term: aligned_chamfer
        weight: -3.333
        of: {rod: 0}
        to: &D
          points: [
            [-0.28, 0.68, 0], [-0.28, 0.66, 0], [-0.28, 0.64, 0], [-0.28, 0.62, 0],
            [-0.28, 0.6, 0], [-0.28, 0.58, 0], [-0.28, 0.56, 0], [-0.28, 0.54, 0],
            [-0.28, 0.52, 0], [-0.28, 0.5, 0], [-0.26, 0.5, 0], [-0.24, 0.502, 0],
            [-0.221, 0.509, 0], [-0.204, 0.52, 0], [-0.19, 0.534, 0], [-0.179, 0.551, 0],
            [-0.173, 0.569, 0], [-0.17, 0.589, 0], [-0.173, 0.609, 0], [-0.179, 0.628, 0],
            [-0.19, 0.645, 0], [-0.204, 0.659, 0], [-0.22, 0.67, 0], [-0.239, 0.677, 0],
            [-0.259, 0.679, 0]]
      - term: aligned_chamfer
        weight: -3.333
        of: {rod: 1}
        to: &L {points: [[-0.12, 0.78, 0], [-0.12, 0.5, 0], [0.08, 0.5, 0]]}
      - term: aligned_chamfer
        weight: -3.333
        of: {rod: 2}
        to: &O
          points: [
            [0.2, 0.668, 0], [0.181, 0.663, 0], [0.163, 0.653, 0], [0.149, 0.64, 0],
            [0.138, 0.623, 0], [0.132, 0.604, 0], [0.13, 0.584, 0], [0.134, 0.564, 0],
            [0.143, 0.546, 0], [0.155, 0.531, 0], [0.172, 0.519, 0], [0.19, 0.512, 0],
            [0.21, 0.509, 0], [0.23, 0.512, 0], [0.248, 0.519, 0], [0.265, 0.531, 0],
            [0.277, 0.546, 0], [0.286, 0.564, 0], [0.29, 0.584, 0], [0.288, 0.604, 0],
            [0.282, 0.623, 0], [0.271, 0.64, 0], [0.257, 0.653, 0], [0.239, 0.663, 0],
            [0.22, 0.668, 0]]
  success:
    - &D_fits {test: aligned_rms, of: {rod: 0}, to: *D, at_most: 0.015}
    - &D_turns {test: turning, of: {rod: 0}, to: *D, absolute: true, at_most: 0.5236}  # 30 degrees
    - &L_fits {test: aligned_rms, of: {rod: 1}, to: *L, at_most: 0.015}
    - &L_turns {test: turning, of: {rod: 1}, to: *L, absolute: true, at_most: 0.5236}
    - &O_fits {test: aligned_rms, of: {rod: 2}, to: *O, at_most: 0.015}
    - &O_turns {test: turning, of: {rod: 2}, to: *O, absolute: true, at_most: 0.5236}
  failure:
    # The fingers of the two hands would meet.
    - {test: distance, of: {grippers: [0]}, to: {grippers: [1]}, at_most: 0.04}
    # They pull a wire apart.
    - {test: stretch, of: {rod: 0}, at_least: 0.02}
    - {test: stretch, of: {rod: 1}, at_least: 0.02}
    - {test: stretch, of: {rod: 2}, at_least: 0.02}
  plan:
    about: >-
      Bend wire 0 into a D (shape 0), wire 1 into an L (shape 1) and wire 2 into an O (shape 2),
      wherever they lie. A wire bends for good between two grippers that turn, and springs back a little.
    moves: [dx, dy, rz]
    settle: 0.2
    isolate: true
    stages:
      - about: Bend the corner of the D into wire 0, at vertex 8.
        grasps: [{gripper: 0, rod: 0, from: 2, to: 7}, {gripper: 1, rod: 0, from: 9, to: 14}]
        reward:
          exponential: true
          terms:
            - term: aligned_rms
              weight: -50
              of: &stem {rod: 0, vertices: [0, 11]}
              to: &corner {points: [[0, 0.16, 0], [0, 0, 0], [0.06, 0, 0]]}
            - &home_0 {term: distance, of: {rod: 0, vertex: 12}, to: {point: [0, 0.3, 0]}, beyond: 0.08, weight: -1}
        done: [{test: aligned_rms, of: *stem, to: *corner, at_most: 0.008}]
      - about: Bend the rest of wire 0 into the bowl of the D.
        grasps: [{gripper: 0, rod: 0, from: 6, to: 11}, {gripper: 1, rod: 0, from: 19}]
        reward:
          exponential: true
          terms:
            - {term: aligned_rms, of: {rod: 0}, to: *D, weight: -30}
            - {term: turning, of: {rod: 0}, to: *D, absolute: true, weight: -0.3}
            - *home_0
        done: [*D_fits, *D_turns]
      - about: Bend wire 1 into an L, with the corner at vertex 14.
        grasps: [{gripper: 0, rod: 1, from: 6, to: 13}, {gripper: 1, rod: 1, from: 14, to: 21}]
        reward:
          exponential: true
          terms:
            - {term: aligned_rms, of: {rod: 1}, to: *L, weight: -30}
            - {term: turning, of: {rod: 1}, to: *L, absolute: true, weight: -0.3}
            - {term: distance, of: {rod: 1, vertex: 12}, to: {point: [0, 0, 0]}, beyond: 0.08, weight: -1}
        done: [*L_fits, *L_turns]
      - about: Bend wire 2 into an O.
        grasps: [{gripper: 0, rod: 2, to: 6}, {gripper: 1, rod: 2, from: 17}]
        reward:
          exponential: true
          terms:
            - {term: aligned_rms, of: {rod: 2}, to: *O, weight: -30}
            - {term: turning, of: {rod: 2}, to: *O, absolute: true, weight: -0.3}
            - {term: distance, of: {rod: 2, vertex: 12}, to: {point: [0, -0.3, 0]}, beyond: 0.08, weight: -1}
        done: [*O_fits, *O_turns]
