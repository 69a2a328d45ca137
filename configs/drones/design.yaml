# What the designs share. Run alone, a design gives one episode of random thrust.
kind: drone
precision: single
mass: 1
max_thrust: 10
time: {dt: 0.01, duration: 1.2}
