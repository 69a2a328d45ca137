extends: blob_64.yaml
volumes:
  - shape: {box: {center: [0.3, -0.2], size: [1.6, 1.6]}}
    jitter: 0.25
