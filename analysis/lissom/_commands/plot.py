"""The command `plot`."""

import argparse
from pathlib import Path

from .._output import writing
from .._run import open_run
from . import VIEWS, Commands, add_case, chosen_case


def register(commands: Commands) -> None:
    plot = commands.add_parser("plot", help="draw one case on axes, with its series")
    plot.set_defaults(act=_plot)
    add_case(plot)
    plot.add_argument(
        "-o", "--output", type=Path, required=True, metavar="PICTURE", help="a .png, .pdf or .svg"
    )
    plot.add_argument(
        "--frames",
        type=int,
        nargs="+",
        metavar="N",
        help="these frames side by side; -1 is the last",
    )
    plot.add_argument(
        "--views",
        nargs="+",
        choices=VIEWS,
        help="with --frames, a row for each: the axes to the right and up (default: xy xz for "
        "vortices in 3D, and otherwise one view)",
    )
    plot.add_argument("--sets", nargs="+", metavar="SET", help="only these, such as tracers")


def _plot(options: argparse.Namespace) -> None:
    from .._frames import draw_frames
    from .._plot import draw

    refuse = options.parser.error
    if options.views and not options.frames:
        refuse("--views needs --frames")
    if options.output.suffix.lower() not in (".png", ".pdf", ".svg"):
        refuse(f"{options.output} must end in .png, .pdf or .svg")

    with open_run(options.run, partial=True) as run:
        case = chosen_case(run, options.case)
        title = run.folder.name + (f", case {case.number}" if run._is_dataset else "")
        if options.frames:
            figure = draw_frames(case, title, options.frames, options.views, options.sets)
        else:
            figure = draw(case, title, options.sets)
    with writing(options.output):
        figure.savefig(options.output)
