"""The checks behind `./dev lint` and the formatters behind `./dev format`."""

import argparse
import subprocess
import sys
from pathlib import Path

import check_layers
import tidy
from sources import CPP, checkout_files

ROOT = Path(__file__).resolve().parent.parent
CLANG_FORMAT = "clang-format-19"
RUFF = [sys.executable, "-m", "ruff"]
MYPY = [sys.executable, "-m", "mypy"]


def run(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    names = [file.relative_to(ROOT) for file in files]
    return subprocess.run([*command, *names], cwd=ROOT, check=False).returncode == 0


def format_files(cpp: list[Path], python: list[Path]) -> dict[str, bool]:
    return {
        "clang-format": run([CLANG_FORMAT, "-i"], cpp),
        "import order": run([*RUFF, "check", "--quiet", "--select=I", "--fix"], python),
        "ruff format": run([*RUFF, "format", "--quiet"], python),
    }


def lint_files(cpp: list[Path], python: list[Path], build: Path, cache: Path) -> dict[str, bool]:
    typed = [file for file in python if not file.is_relative_to(ROOT / "tests")]
    return {
        "layers": check_layers.check(cpp, ROOT),
        "clang-format": run([CLANG_FORMAT, "--dry-run", "--Werror"], cpp),
        "clang-tidy": not cpp or tidy.check(cpp, ROOT, build, cache),
        "ruff check": run([*RUFF, "check", "--quiet"], python),
        "ruff format": run([*RUFF, "format", "--quiet", "--diff"], python),
        "mypy": run([*MYPY, "--no-error-summary"], typed),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--format", action="store_true", help="format the files in place")
    parser.add_argument("--build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--cache", type=Path, help="where clang-tidy's passes are remembered")
    options = parser.parse_args()
    if not options.format and not (options.build and options.cache):
        parser.error("checking needs --build and --cache")

    paths = [path.resolve() for path in options.paths] or [ROOT]
    for path in paths:
        if not path.exists() or not path.is_relative_to(ROOT):
            parser.error(f"{path} is not a file or folder of {ROOT}")
    files = [file for file in checkout_files(ROOT) if any(map(file.is_relative_to, paths))]
    cpp = [file for file in files if file.suffix in CPP]
    python = [file for file in files if file.suffix == ".py"]

    if options.format:
        results = format_files(cpp, python)
    else:
        results = lint_files(cpp, python, options.build.resolve(), options.cache)
    failed = [name for name, passed in results.items() if not passed]
    verdict = f"failed {', '.join(failed)}" if failed else f"passed {', '.join(results)}"
    print(f"{len(cpp)} C++ and {len(python)} Python files: {verdict}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
