"""Spline beams that tests change by overrides, and the paper's measures of error."""

from pathlib import Path

import numpy as np
import rods
from programs import ROOT, dataset, lissom, write

PAPER = ROOT / "configs" / "papers" / "dynamic_splines.yaml"
HANGING = PAPER.with_suffix("") / "beam.yaml"
# From another program: 25 planar cable elements, with central differences at 0.1 ms.
REFERENCE = Path(__file__).with_name("spline_reference.csv")
PLAIN = rods.ROD.replace("kind: rod", "kind: spline").replace("dt: auto", "dt: 0.002")


def run(*overrides, config=None, **options):
    """As for rods, whose plain one this is."""
    return rods.run(*overrides, config=config or write("spline.yaml", PLAIN), **options)


def motion_of(case):
    """By frame: the tip's x and y, and the changes of kinetic, elastic and potential energy."""
    names = ("kinetic", "elastic", "potential")
    energies = np.stack([case[f"series/{name}_energy"] for name in names], axis=1)
    return np.hstack([case["fields/vertices/position"][:, -1, :2], energies - energies[0]])


def swing(cases, *overrides):
    """The motion of the paper's beam in each of these cases, which are YAML."""
    sweep = f"sweep.cases=[{', '.join(cases)}]"
    fields = "output.fields=[vertices/position]"
    lissom("run", HANGING, sweep, fields, *overrides, "-o", "swing", "--overwrite", "--threads", 1)
    with dataset("swing") as file:
        return [motion_of(case) for case in file["cases"].values()]


def reference():
    return np.loadtxt(REFERENCE, delimiter=",", skiprows=1)[:, 1:]


def errors(ours, theirs):
    """Of the tip and of the energies, in per cent."""
    tip = np.linalg.norm(ours[:, :2] - theirs[:, :2], axis=1).max() / 0.5
    energy = np.abs(ours[:, 2:] - theirs[:, 2:]).max() / theirs[:, 2:].sum(axis=1).max()
    return 100 * tip, 100 * energy
