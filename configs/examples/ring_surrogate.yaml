# Learns how the rings of ring_dataset.yaml move. Run that first, from the top of the checkout.
kind: regression
precision: single
data: ../../runs/ring_dataset/dataset.h5
networks:
  motion:
    inputs: [fields/segments/start]
    targets: [fields/segments/start]
    predict: rate
    activation: silu
    depth: 2
training: {updates: 1000, clip: 1}
