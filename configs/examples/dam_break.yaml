# Martin and Moyce's experiment: a column of water twice as high as wide collapses.
kind: pbf
time: {dt: 0.0005, duration: 0.35}
output: {every: 20}
gravity: [0, -9.81]
spacing: 0.01
iterations: 10
viscosity: 0.01
tank: {min: [0, 0], max: [1.2, 0.6]}
blocks:
  - {min: [0, 0], max: [0.2, 0.4]}
