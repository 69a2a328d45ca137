# A pipeline: a ring's length at several resolutions, beside that of the circle.
kind: pipeline
stages:
  - name: ring
    config: leapfrog.yaml
    set:
      rings: [{radius: 1.0}]
      time.steps: 10
      sweep.grid: {rings.0.segments: [64, 256, 1024]}
    budgets:
      smoke: {sweep.grid: {rings.0.segments: [16, 64]}}
table:
  - {stage: ring, row: rings.0.segments, column: polygon, metric: length, published: 6.283185307}
