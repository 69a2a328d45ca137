# A closed-loop policy for the first ring of Wiring-ring: it pushes the tip 0.02 m through the ring
# from a shifted start, and stops before the hand gets there.
kind: manipulation
precision: single
optimizer:
  name: shac
  episodes: 640
  population: 16
  shac: {layers: [64, 64], critic_layers: [64, 64], passes: 4}
rollout: {trials: 128}
task:
  extends: wiring_ring
  plan: null
  # 0.05 m further back, so that no shifted start lies in the ring.
  rods:
    - curve: {from: [0.35, 0, 0.012], to: [0.94, 0, 0.012]}
      elements: 59
      radius: 0.01
      inextensible: true
      material:
        {youngs_modulus: 1.0e+3, shear_modulus: 1.0e+3, friction: 0.3, kinetic_friction: 0.25,
         damping: 30, twist_damping: 20}
      section: {mass_per_length: 0.1, twist_inertia: 100}
  grippers: [{vertex: 12, base: [0.55, -0.45]}]
  shift: [0.05, 0.025, 0]
  reward:
    terms:
      - {term: distance, of: {vertex: 0}, to: {point: [0.23, 0, 0.01]}, weight: -5}
      - {term: distance, of: {grippers: [0]}, to: {bodies: [0]}, short_of: 0.07, weight: -10}
  success:
    - {test: threadings, of: {rod: 0}, to: {bodies: [0]}, absolute: true, at_least: 1, at_most: 1}
    - {test: position, of: {vertex: 0}, axis: [1, 0, 0], at_most: 0.25}
  failure:
    - {test: distance, of: {grippers: [0]}, to: {bodies: [0]}, at_most: 0.048}
