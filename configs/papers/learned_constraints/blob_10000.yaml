# Gravity is weaker by as much as the blob is wider, so the pressure at its centre is that of the
# data. Ten iterations cannot hold up more, for the teacher either.
extends: blob_64.yaml
precision: single
central_gravity: {strength: 0.32}
volumes:
  - shape: {box: {center: [0.3, -0.2], size: [10, 10]}}
    jitter: 0.25
