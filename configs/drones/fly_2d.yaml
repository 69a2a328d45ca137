# From a 2D design to flight. For another design, set stages.0.config and stages.2.config to it.
kind: pipeline
stages:
  - name: data
    config: beam.yaml
    set: {sweep.samples: 300, output.fields: []}
  - name: model
    config: networks.yaml
    set: {data: "${data}/dataset.h5", training.updates: 4000}
  - name: flight
    config: beam.yaml
    set:
      controller: {type: trim, model: "${model}/trajectory.vtkhdf", reach: 2}
      goals: [{position: [2, 2]}]
      time.duration: 20
      output.every: 5
table:
  - {stage: flight, row: target, column: trim, metric: survival_time}
  - {stage: flight, row: target, column: trim, metric: final_error}
