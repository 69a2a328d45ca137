# Episodes about hover, and about the thrusts that fold either pair of petals.
extends: flower.yaml
time: {duration: 2}
output: {fields: []}
sweep:
  samples: 800
  random:
    excitation.mean:
      choice:
        - [1.2, 0.6, 1.2, 0.6, 1.2, 0.6, 1.2, 0.6, 2.8]
        - [1.3, 0.55, 1.35, 0.9, 1.3, 0.55, 1.35, 0.9, 3.3]
        - [1.35, 0.9, 1.3, 0.55, 1.35, 0.9, 1.3, 0.55, 3.3]
