# Two grippers sweep a ball of dough, a cube and a cylinder together with a rope. Standing still earns
# 39.7; the best published return is 47.84.
kind: manipulation
optimizer: {name: cmaes}
task:
  rods:
    - curve: {from: [-0.15, 0.1, 0.012], to: [0.73, 0.1, 0.012]}
      elements: 44
      radius: 0.01
      material: {youngs_modulus: 1.0e+3, shear_modulus: 1.0e+3, friction: 0.1, damping: 15, twist_damping: 10}
      section: {stretch_stiffness: 31.416, mass_per_length: 0.5, twist_inertia: 50}
  contact: {edges_apart: 3}
  floor: {friction: 0.1}
  # With the 0.1 of all else, their friction is 0.3.
  bodies:
    - {shape: {box: {center: [0.5, -0.05, 0.07], size: [0.08, 0.08, 0.08]}}, density: 600, friction: 0.9}
    - {shape: {cylinder: {center: [0.08, -0.08, 0.025], radius: 0.05, height: 0.05}}, density: 600, friction: 0.9}
  soft_bodies:
    - shape: {sphere: {center: [0.25, 0.02, 0.07], radius: 0.05}}
      material: {model: elastoplastic, youngs_modulus: 1.0e+5, poisson_ratio: 0.3, yield_stress: 1.0e+3, friction: 0.1}
  # As published. The coarse grid, task.solver.cell=0.025, has a sixteenth of the particles.
  solver: {cell: 0.01}
  grippers:
    - {vertex: 1, base: [-0.2, -0.63]}
    - {vertex: 43, base: [0.5, -0.63]}
  reward:
    exponential: true
    terms:
      - {term: distance, of: {bodies: [0]}, to: {bodies: [1]}, weight: -1}
      - {term: distance, of: {bodies: [0, 1]}, to: {soft_bodies: [0]}, weight: -1}
      - {term: distance, of: &objects {bodies: [0, 1], soft_bodies: [0]}, to: {rod: 0}, weight: -0.1}
      - {term: distance, of: {grippers: [0, 1]}, to: *objects, short_of: 0.1, weight: -100}
  success:
    - {test: winding, of: {rod: 0}, to: *objects, absolute: true, at_least: 1}
    - {test: spread, of: *objects, at_most: 0.2}
  failure:
    - {test: stretch, of: {rod: 0}, at_least: 0.1}
  tuning: {episodes: 8000, sigma: 0.005, learning_rate: 1.0e-4}
