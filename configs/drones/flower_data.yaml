# Episodes about hover, and about the thrusts that fold either pair of petals.
extends: flower.yaml
time: {duration: 1.5}
output: {fields: []}
sweep:
  samples: 1500
  random:
    excitation.mean:
      choice:
        - [1.1]
        - [1.2, 0.8, 1.7, 2.2, 1.2, 0.8, 1.7, 2.2, 2.5]
        - [1.7, 2.2, 1.2, 0.8, 1.7, 2.2, 1.2, 0.8, 2.5]
