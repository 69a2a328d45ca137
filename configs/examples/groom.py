"""Writes groom.csv: wavy hair that grows from a ball, lies over it and hangs to the shoulders."""

from pathlib import Path

import numpy as np

HEAD = 0.09
STRANDS = 120
POINTS = 16


def strand(number: int) -> np.ndarray:
    """The face looks along -x, and the hair is combed away from the crown."""
    polar = np.arccos(1 - 0.85 * (number + 0.5) / STRANDS)
    azimuth = np.radians(125) * (2 * (number * 0.618034 % 1) - 1)
    outwards = np.array([np.cos(azimuth), np.sin(azimuth), 0])
    sideways = np.cross([0, 0, 1], outwards)
    on_head = HEAD * (np.pi / 2 - polar)
    distance = np.linspace(0, on_head + 0.13, POINTS)
    angle = np.minimum(polar + distance / HEAD, np.pi / 2)
    hanging = np.maximum(distance - on_head, 0)
    wave = (hanging / 0.13) ** 2
    phase = 2 * np.pi * hanging / 0.09 + number
    radius = HEAD * np.sin(angle) + wave * (0.02 + 0.008 * np.cos(phase))
    points: np.ndarray = np.outer(radius, outwards) + np.outer(
        0.008 * wave * np.sin(phase), sideways
    )
    points[:, 2] = HEAD * np.cos(angle) - hanging
    return points


if __name__ == "__main__":
    rows = [f"{n},{x:.5f},{y:.5f},{z:.5f}\n" for n in range(STRANDS) for x, y, z in strand(n)]
    Path(__file__).with_suffix(".csv").write_text("curve,x,y,z\n" + "".join(rows))
