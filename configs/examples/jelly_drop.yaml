# A spinning block of jelly with a stiff, heavy end lands on a rough floor.
kind: fem
time: {dt: auto, duration: 0.5}
output: {interval: 0.01}
gravity: [0, 0, -9.81]
body: {box: {min: [0, 0, 0.15], max: [0.3, 0.1, 0.25], cells: [15, 5, 5]}}
material: {youngs_modulus: 3.0e4, poisson_ratio: 0.4, density: 1000, damping: 0.0005}
materials:
  - {min: [0.24, 0, 0], youngs_modulus: 2.0e5, density: 2000}
initial: {velocity: [0.5, 0, 0], spin: [0, -3, 0]}
floor: {height: 0, friction: 0.5}
