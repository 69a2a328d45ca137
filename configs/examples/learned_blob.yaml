# Learns the blob's kernel, repulsion and viscosity from its positions alone. Run blob_dataset.yaml
# first, with time.steps=100, from the top of the checkout.
kind: constraint
data: ../../runs/blob_dataset/dataset.h5
model: viscosity
