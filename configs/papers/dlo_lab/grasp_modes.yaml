# The three ways in which a vision-language model can name a grasp. It needs a server:
#
#   lissom run configs/papers/dlo_lab/grasp_modes.yaml \
#     'stages.0.set={agent.model.url: "http://127.0.0.1:8080/v1", agent.model.name: MODEL}'
kind: pipeline
seeds: [0]
stages:
  - name: modes
    config:
      kind: manipulation
      precision: single
      task: wiring_ring
      agent: {model: {writes_stages: false}}
      output: {fields: [vertices/position]}
      sweep:
        grid:
          task: [letter_art, wiring_ring]
          agent.model.grasp_mode: [candidate, coefficient, marker]
    budgets:
      smoke: {optimizer.episodes: 2, agent.replan: false}
      paper: {optimizer.episodes: 2000}
table:
  - {stage: modes, row: task, column: agent.model.grasp_mode, metric: success}
