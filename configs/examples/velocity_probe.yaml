# The velocity that segments from a table induce at points from another. Nothing moves.
kind: vortex
time: {steps: 0}
core_radius: 0.1
segments: {file: segments.csv}
probes: {file: probes.csv}
