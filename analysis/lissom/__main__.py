"""The command line: `python -m lissom plot`, `masks` and `tracks`."""

import argparse
import sys
import warnings
from pathlib import Path

from ._files import RunError
from ._frames import draw_frames
from ._observe_commands import add_commands, observe
from ._plot import draw
from ._run import open_run


def _plot(options: argparse.Namespace, plot: argparse.ArgumentParser) -> None:
    if options.views and not options.frames:
        plot.error("--views needs --frames")
    if options.output.suffix.lower() not in (".png", ".pdf", ".svg"):
        plot.error(f"{options.output} must end in .png, .pdf or .svg")

    with warnings.catch_warnings(record=True) as cautions:
        warnings.simplefilter("always", UserWarning)
        run = open_run(options.run)
    for caution in cautions:
        print(f"warning: {caution.message}", file=sys.stderr)
    with run:
        if not 0 <= options.case < len(run):
            plot.error(f"--case is {options.case}; the run has cases 0 to {len(run) - 1}")
        title = run.folder.name + (f", case {options.case}" if len(run) > 1 else "")
        case = run[options.case]
        if options.frames:
            figure = draw_frames(case, title, options.frames, options.views, options.sets)
        else:
            figure = draw(case, title, options.sets)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(options.output)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m lissom")
    commands = parser.add_subparsers(dest="command", required=True)
    plot = commands.add_parser("plot", help="draw one case of a finished run")
    plot.add_argument("run", type=Path, help="the run's folder or file")
    plot.add_argument(
        "-o", "--output", type=Path, required=True, metavar="PICTURE", help="a .png, .pdf or .svg"
    )
    plot.add_argument("--case", type=int, default=0, metavar="N", help="the case (default: 0)")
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
        choices=["xy", "xz", "yx", "yz", "zx", "zy"],
        help="with --frames, a row for each: the axes to the right and up (default: xy xz; "
        "for a fluid, one view)",
    )
    plot.add_argument("--sets", nargs="+", metavar="SET", help="only these, such as tracers")
    add_commands(commands.add_parser)
    options = parser.parse_args()
    try:
        if options.command == "plot":
            _plot(options, plot)
        else:
            observe(options)
    except (RunError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, RunError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
