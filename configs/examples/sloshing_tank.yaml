# A tank is shaken at the period of its lowest wave, 2 pi / sqrt(g k tanh(k depth)) with
# k = pi / width, so the wave grows until it runs up the walls.
kind: pbf
time: {dt: 0.001, duration: 6}
output: {interval: 0.05}
gravity: [0, -9.81]
spacing: 0.01
tank:
  min: [0, 0]
  max: [0.6, 0.6]
  motion: {oscillate: {amplitude: [0.01, 0], period: 0.992}}
blocks:
  - {min: [0, 0], max: [0.6, 0.2]}
