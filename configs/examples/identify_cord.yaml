# Fits a coarse cord to eight noisy masks, from a bending stiffness 100 times too low.
# results.csv has the values; those of filmed_cord.yaml, which the masks show, are 0.002 and 150.
extends: filmed_cord.yaml
time: {dt: 2.0e-4}
rods:
  - curve: {from: [0, 0, 0], to: [0.3, 0, 0]}
    elements: 20
    radius: 0.005
    material: {density: 1000, damping: 20}
    section: {stretch_stiffness: 75, bending_stiffness: 2.0e-5, twist_stiffness: 0.001}
    loads: [{at: 1, force: [15, 0, 0], start: 0.8, ramp: 0.4}]
identify:
  parameters:
    - {key: rods.0.section.bending_stiffness}
    - {key: rods.0.section.stretch_stiffness}
  views:
    - camera:
        width: 320
        height: 240
        field_of_view_deg: 40
        position: [0.3, -0.55, 0.1]
        look_at: [0.15, 0, -0.02]
      masks:
        - {time: 0.2, file: cord_masks/mask_0001.png}
        - {time: 0.4, file: cord_masks/mask_0002.png}
        - {time: 0.6, file: cord_masks/mask_0003.png}
        - {time: 0.8, file: cord_masks/mask_0004.png}
        - {time: 1.0, file: cord_masks/mask_0005.png}
        - {time: 1.2, file: cord_masks/mask_0006.png}
        - {time: 1.4, file: cord_masks/mask_0007.png}
        - {time: 1.6, file: cord_masks/mask_0008.png}
