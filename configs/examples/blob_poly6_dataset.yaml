# The blob under Poly6 and its own gradient, with no artificial pressure. A learned kernel can match
# this teacher exactly; like it, the teacher lets particles pair up.
extends: blob_dataset.yaml
kernel: poly6
artificial_pressure: {k: 0}
time: {steps: 100}
