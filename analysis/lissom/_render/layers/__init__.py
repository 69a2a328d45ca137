"""The layers of a case. What was written decides them, so a new kind may need no new layer."""

from ..._case import Case
from ..._sets import element_sets
from .fluid import Fluid, Rope, Tank, Walls
from .layer import Layer
from .rods import DrawnCurves, Grippers, Matter, Rods, Tracker
from .scenery import Bodies, Floor, Obstacles
from .solid import Course, Rotors, SoftBody, Springs
from .vortex import Points, Segments, Tracers


def layers_of(case: Case, chosen: list[str] | None, is_flat: bool, smoke: float) -> list[Layer]:
    """All that can be drawn. `chosen` names the sets that will be."""
    written = {*case.fields, *case.constants}
    sets = {elements.name: elements for elements in element_sets(case)}
    layers: list[Layer] = []
    if {"nodes/position", "elements/connectivity"} <= written:
        layers.append(SoftBody(case))
        layers += [Springs(case)] if "springs/connectivity" in written else []
        layers += [Rotors(case), Course(case)] if "rotors/at" in written else []
        if "nodes" in sets:
            nodes = Points(case, sets.pop("nodes"), is_flat=False)
            layers += [nodes] if "nodes" in (chosen or []) else []
    elif {"vertices/position", "edges/connectivity"} <= written:
        layers.append(rods := Rods(case))
        layers += [Grippers(case, rods)] if "grippers/position" in written else []
        layers += [Matter(case)] if "particles/position" in written else []
        layers += [DrawnCurves(case, rods)] if "vertices/drawn_position" in written else []
        layers += [Tracker(case, rods)] if "tracker/position" in written else []
        sets.pop("body_vertices", None)
    elif {"particles/position", "segments/connectivity"} <= written:
        layers.append(Rope(case))
    elif {"particles/position", "domain/spacing"} <= written:
        tank = Tank(case, is_flat) if "domain/min" in written else None
        layers += [Fluid(case, tank, is_flat), *([tank] if tank else [])]
        layers += [Walls(case, sets[n], is_flat) for n in ("walls", "moving_walls") if n in sets]
    has_rods = "edges/connectivity" in written

    taken = {name for layer in layers for name in layer.sets}
    for name, elements in sets.items():
        if name == "tracers":
            layers.append(Tracers(case, smoke))
        elif name not in taken:
            is_lines = elements.is_lines
            layers.append(Segments(case, elements) if is_lines else Points(case, elements, is_flat))
    if not layers:
        return []
    if "bodies/faces" in written:
        layers.append(Bodies(case, ("bodies",) if has_rods else ()))
    if any(name.startswith("obstacles/") for name in written):
        layers.append(Obstacles(case))
    return layers + ([Floor(case, is_flat)] if "floor/height" in written else [])
