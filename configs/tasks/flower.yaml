# What the Flower's tasks share. Each needs controller.model, trained on ../drones/flower_data.yaml.
extends: ../drones/flower.yaml
time: {duration: 20}
output: {every: 10}
controller:
  type: trim
  weights: {position: 20, thrust: 2}
  ki: 0.5
