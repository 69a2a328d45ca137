# The column displacement_tip of results.csv nears its limit as the mesh is refined.
extends: cantilever.yaml
sweep:
  grid:
    body.box.cells: [[10, 1, 1], [20, 2, 2], [40, 4, 4], [80, 8, 8]]
