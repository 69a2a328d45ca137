"""Makes docs/gallery from the shipped configs: ./dev python tools/gallery.py [NAME...]

The runs are kept in runs/gallery, and take about a minute on one core.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LISSOM = ROOT / os.environ.get("LISSOM_BUILD_DIR", "build") / "lissom"
MOST_BYTES = 60_000

SMOKE = " ".join(
    f"rings.{k}.segments=48 tracers.{k}.count=100000 tracers.{k}.region.torus.tube_radius=0.2"
    for k in (0, 1)
)
# By name, a config with its overrides, and the options of `lissom-view render`.
PICTURES = {
    "smoke": (
        f"papers/vortex_segments/leapfrog.yaml {SMOKE} time.dt=0.03 time.steps=200 output.every=50",
        "--title 'Leapfrogging rings' --frames 4 --sets tracers --dark --smoke 2",
    ),
    "segments": (
        "examples/ring_collision.yaml time.steps=300",
        "--title 'Rings that reconnect' --frames 13 --azimuth -50 --elevation 30",
    ),
    "fluid": (
        "examples/dam_break_3d.yaml spacing=0.02 time.duration=0.36",
        "--title 'A dam break' --frames -1",
    ),
    "soft_body": (
        "examples/jelly_drop.yaml time.duration=0.2",
        "--title 'Jelly with a heavy end' --frames 19 --zoom 0.9",
    ),
    "drone": (
        "drones/flower.yaml controller.type=geometry_updating modulus_scale=3 "
        "'goals=[{position: [1, 0, 1]}]' time.duration=0.6 output.every=10",
        "--title 'A soft multicopter' --frames 3 --sets elements rotors --elevation 35",
    ),
    "rod": ("examples/gather_dough.yaml", "--title 'A rope gathers dough' --frames 28"),
    "strands": (
        "examples/groom_in_wind.yaml time.duration=0.3",
        "--title 'Hair in the wind' --frames -1 --zoom 0.92",
    ),
    "spline": (
        "papers/dynamic_splines/beam.yaml time.duration=6",
        "--title 'A spline beam' --frames 400 560",
    ),
}


def main() -> None:
    for name in sys.argv[1:] or PICTURES:
        (config, *overrides), options = map(shlex.split, PICTURES[name])
        run, picture = ROOT / "runs/gallery" / name, ROOT / "docs/gallery" / f"{name}.jpg"
        simulate = [str(LISSOM), "run", str(ROOT / "configs" / config), *overrides, "--quiet"]
        subprocess.run([*simulate, "-o", str(run)], check=True)
        render = [sys.executable, "-m", "lissom", "render", str(run), "-o", str(picture)]
        subprocess.run([*render, "--width", "600", "--height", "480", *options], check=True)
        if picture.stat().st_size > MOST_BYTES:
            sys.exit(f"{picture} has over {MOST_BYTES:,} bytes")


if __name__ == "__main__":
    main()
