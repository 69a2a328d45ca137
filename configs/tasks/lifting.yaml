# Two grippers hook a rope into two C-shaped rings and lift them. Standing still earns 249; the best
# published return is 335.59.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [0.3, 0.1, 0.012], to: [0.88, 0.1, 0.012]}
      elements: 29
      radius: 0.01
      material:
        {youngs_modulus: 5.0e+3, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {stretch_stiffness: 31.416, mass_per_length: 0.05, twist_inertia: 50}
  contact: {edges_apart: 3}
  # With the rope's 0.25, these give 0.1 and 0.6 in sliding.
  floor: {friction: 0.04}
  bodies:
    - shape:
        prism:
          center: [0.53, 0, 0.06]
          along: x
          height: 0.04
          # Radii of 0.06 and 0.04, a gap of 70 degrees towards the rope, and a flat foot.
          outline: &ring
            [[0.0491, 0.0344], [0.0344, 0.0491], [0.0155, 0.058], [-0.0052, 0.0598],
             [-0.0254, 0.0544], [-0.0424, 0.0424], [-0.0544, 0.0254], [-0.0598, 0.0052],
             [-0.058, -0.0155], [-0.0491, -0.0344], [-0.0344, -0.0491], [-0.0344, -0.06],
             [0.0344, -0.06], [0.0344, -0.0491], [0.0491, -0.0344], [0.0328, -0.0229],
             [0.0225, -0.033], [0.0094, -0.0389], [-0.005, -0.0397], [-0.0187, -0.0354],
             [-0.03, -0.0265], [-0.0374, -0.0141], [-0.04, 0.0], [-0.0374, 0.0141],
             [-0.03, 0.0265], [-0.0187, 0.0354], [-0.005, 0.0397], [0.0094, 0.0389],
             [0.0225, 0.033], [0.0328, 0.0229]]
      density: 120
      friction: 1.44
    - shape: {prism: {center: [0.67, 0, 0.06], along: x, height: 0.04, outline: *ring}}
      density: 120
      friction: 1.44
  grippers:
    - {vertex: 4, base: [0.25, -0.4]}
    - {vertex: 25, base: [0.95, -0.4]}
  reward:
    offset: 2
    terms:
      # The middle of a ring is not its centre of volume.
      - {term: position, of: &first {bodies: [0], anchor: [0.53, 0, 0.06]}, weight: 5}
      - {term: position, of: &second {bodies: [1], anchor: [0.67, 0, 0.06]}, weight: 5}
      - {term: nearest_height, of: *first, to: {rod: 0}, beyond: 0, cap: 0.03, weight: 0.5}
      - {term: nearest_height, of: *second, to: {rod: 0}, beyond: 0, cap: 0.03, weight: 0.5}
      - {term: distance, of: *first, to: {rod: 0}, weight: -0.5}
      - {term: distance, of: *second, to: {rod: 0}, weight: -0.5}
      - {term: distance, of: *first, to: {grippers: [0]}, short_of: 0.08, weight: -100}
      - {term: distance, of: *second, to: {grippers: [1]}, short_of: 0.08, weight: -100}
  success:
    - {test: position, of: {bodies: [0, 1]}, since_start: true, at_least: 0.05}
    - {test: gap, of: {bodies: [0]}, to: {rod: 0}, at_most: 0.002}
    - {test: gap, of: {bodies: [1]}, to: {rod: 0}, at_most: 0.002}
    - {test: gap, of: {bodies: [0, 1]}, to: {grippers: [0, 1], floor: true}, at_least: 0.001}
  failure:
    - {test: stretch, of: {vertices: [4, 25]}, at_least: 0.1}
  tuning: {episodes: 10000, sigma: 0.005, learning_rate: 1.0e-4}
