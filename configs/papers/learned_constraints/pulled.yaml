# Forces that the data lack: the blob falls, and hangs in a broad well that is elsewhere.
extends: blob_64.yaml
gravity: [0, -3]
central_gravity: {strength: 8, center: [0.5, 0.3], softening: 0.5}
