"""A small task with a plan: two short ropes, each with an end to be laid on a point."""

from programs import write

GOALS = A, B = [[-0.05, 0.14, 0.01], [0.25, -0.14, 0.01]]

ROPES = f"""
kind: manipulation
precision: single
optimizer: {{name: cmaes, episodes: 96}}
task:
  rods:
    - &rope
      curve: {{from: [0, 0.1, 0.01], to: [0.2, 0.1, 0.01]}}
      elements: 5
      radius: 0.01
      inextensible: true
      material: {{youngs_modulus: 1.0e+3, density: 300, friction: 0.3, damping: 30}}
    - {{<<: *rope, curve: {{from: [0, -0.1, 0.01], to: [0.2, -0.1, 0.01]}}}}
  floor: {{friction: 0.3}}
  solver: {{dt: 0.004}}
  grippers: [{{vertex: 2, base: [-0.4, 0]}}, {{rod: 1, vertex: 2, base: [0.6, 0]}}]
  arms: {{lowest: 0.01, lag: 0.02}}
  steps: 10
  release_wait: 0.04
  tuning: {{population: 8, learning_rate: 0.002}}
  reward:
    exponential: true
    terms:
      - &first {{term: distance, of: {{rod: 0, vertex: 0}}, to: &a {{point: {A}}}, weight: -10}}
      - &second {{term: distance, of: {{rod: 1, vertex: 5}}, to: &b {{point: {B}}}, weight: -10}}
  success:
    - &at_a {{test: distance, of: {{rod: 0, vertex: 0}}, to: *a, at_most: 0.015}}
    - &at_b {{test: distance, of: {{rod: 1, vertex: 5}}, to: *b, at_most: 0.015}}
  plan:
    about: Lay the ends on the points.
    moves: [dx, dy]
    settle: 0.04
    isolate: true
    stages:
      - about: The first rope.
        grasps: [{{gripper: 0, rod: 0}}]
        reward: {{exponential: true, terms: [*first]}}
        done: [*at_a]
      - about: The second rope.
        grasps: [{{gripper: 1, rod: 1}}]
        reward: {{exponential: true, terms: [*second]}}
        done: [*at_b]
"""


def ropes(*overrides, out="out"):
    """The arguments of a run."""
    return ["run", write("ropes.yaml", ROPES), *overrides, "-o", out, "--threads", 1]
