# A pipeline: the sag of the heavy beam at several resolutions, beside that of the elastica.
kind: pipeline
stages:
  - name: beam
    config: heavy_beam.yaml
    set:
      rods.0.inextensible: true
      sweep.grid: {rods.0.elements: [64, 128, 256]}
    budgets:
      smoke: {sweep.grid: {rods.0.elements: [8, 16]}}
table:
  - {stage: beam, row: rods.0.elements, column: rod, metric: tip_z, published: -0.7001997}
