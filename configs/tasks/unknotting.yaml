# Two grippers undo an overhand knot. The best published return is 57.21.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve:
        # (0.55, 0, 0.024) + (0.035 (sin u + 2 sin 2u), 0.035 (cos u - 2 cos 2u), -0.012 sin 3u) for
        # |u| < 2.2 with level tails of 0.168, after it has settled in the grippers.
        points:
          [[0.6496, -0.1552, 0.025], [0.6425, -0.1367, 0.0278], [0.6354, -0.1181, 0.03],
           [0.6283, -0.0995, 0.0303], [0.6211, -0.0808, 0.0302], [0.6139, -0.0622, 0.0305],
           [0.6066, -0.0436, 0.0309], [0.5992, -0.025, 0.03], [0.5919, -0.0069, 0.0255],
           [0.584, 0.0104, 0.0198], [0.5746, 0.0273, 0.0147], [0.563, 0.0431, 0.0114],
           [0.5487, 0.0571, 0.01], [0.5317, 0.0675, 0.01], [0.5126, 0.073, 0.01],
           [0.4928, 0.0719, 0.01], [0.4749, 0.0632, 0.01], [0.4622, 0.0481, 0.0108],
           [0.4572, 0.0291, 0.0136], [0.4603, 0.0103, 0.0185], [0.4703, -0.006, 0.0242],
           [0.4851, -0.0185, 0.029], [0.5028, -0.0275, 0.0302], [0.5215, -0.0336, 0.0264],
           [0.5403, -0.0368, 0.0207], [0.5596, -0.037, 0.0154], [0.579, -0.0343, 0.0117],
           [0.598, -0.0283, 0.01], [0.6155, -0.0189, 0.01], [0.6303, -0.0054, 0.01],
           [0.6402, 0.0118, 0.01], [0.643, 0.0314, 0.01], [0.6378, 0.0504, 0.0108],
           [0.625, 0.0653, 0.0138], [0.6076, 0.0732, 0.0191], [0.5888, 0.0733, 0.0256],
           [0.5709, 0.0669, 0.0311], [0.5545, 0.0558, 0.0335], [0.5402, 0.0423, 0.0297],
           [0.5284, 0.0275, 0.0233], [0.5184, 0.0114, 0.0169], [0.5096, -0.0057, 0.0123],
           [0.5013, -0.0238, 0.01], [0.4933, -0.0421, 0.01], [0.4857, -0.0606, 0.01],
           [0.4784, -0.0792, 0.01], [0.4714, -0.098, 0.01], [0.4647, -0.1167, 0.01],
           [0.4579, -0.1355, 0.01], [0.4512, -0.1544, 0.01]]
      radius: 0.01
      rest_shape: straight
      material:
        {youngs_modulus: 1.0e+4, shear_modulus: 0, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {stretch_stiffness: 31.416, mass_per_length: 0.05, twist_inertia: 50}
  contact: {edges_apart: 3}
  # With the rope's 0.25, this gives 0.1 in sliding.
  floor: {friction: 0.04}
  grippers:
    - {vertex: 2, base: [0.25, -0.5]}
    - {vertex: 37, base: [1.1, 0.2]}
  reward:
    exponential: true
    terms:
      - {term: average_crossings, of: {rod: 0}, radius: 0.02, weight: -1}
      - {term: crowding, of: {rod: 0}, radius: 0.04, weight: -100}
  success:
    - {test: knot_determinant, of: {rod: 0}, at_most: 1}
    - {test: passages, of: {rod: 0}, at_most: 0}
  # As published. With failure_rules: uniform, both count for every optimiser.
  failure:
    - {test: gap, of: {rod: 0}, to: {grippers: [0, 1]}, at_most: 0, optimizers: [cmaes, gd]}
    - {test: stretch, of: {vertices: [2, 37]}, at_least: 0.05, optimizers: [cmaes]}
  tuning: {episodes: 10000, learning_rate: 1.0e-4}
