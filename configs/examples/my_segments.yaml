# Advances your own segments: give segments.file=my.csv, and a core and a step to suit them.
kind: vortex
precision: single
time: {dt: 0.01, steps: 20}
output: {every: 5}
core_radius: 0.1
segments: {file: segments.csv}
