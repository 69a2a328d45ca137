"""Pictures and films of a case, with NumPy alone: no display, OpenGL or GPU.

`layers` turn a frame's arrays into `shapes`, a `scene` gathers the layers of a case, `framing`
chooses a `camera`, and `shading` makes the pixels. Matplotlib adds only text, axes and colour bars.
"""
