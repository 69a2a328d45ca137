"""Checks that includes point down the layers, and that each library stays in its own module."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from sources import CPP, checkout_files

SOLVERS = ["vortex", "pbf", "fem", "rod", "strand", "spline"]

# From the lowest layer to the highest. A module may include those of earlier layers; modules that
# share a layer may not include each other. "kinds/*" stands for each folder in kinds/.
# "shim" and "selftest" are in cuda/ alone.
LAYERS = [
    ["base"],
    ["math"],
    ["shim"],
    ["exec"],
    ["autodiff"],
    ["comm"],
    ["geometry"],
    [f"solvers/{name}" for name in SOLVERS],
    ["solvers/rod_contact", "solvers/rigid"],
    ["solvers/mpm"],
    ["solvers/coupled"],
    ["solvers/implicit_rod"],
    ["learn"],
    ["selftest"],
    ["optimize"],
    ["studies/multicopter"],
    ["studies/constraints"],
    ["studies/manipulation"],
    ["studies/identification"],
    ["chat"],
    ["formats"],
    ["store"],
    ["config"],
    ["job"],
    ["training"],
    ["scene"],
    ["kinds/*"],
    ["runner"],
    ["cli"],
]
HEIGHT = {module: height for height, layer in enumerate(LAYERS) for module in layer}

# Library: the pattern of its headers, and the modules that may include them.
LIBRARIES = {
    "yaml-cpp": (r"yaml-cpp/.*", ["config"]),
    "pugixml": (r"pugi\w*\.hpp", ["formats"]),
    "libpng": (r"png(conf)?\.h", ["formats"]),
    "libcurl": (r"curl/.*", ["chat"]),
    "HDF5": (r"(hdf5/.*|hdf5(_hl)?\.h|H5\w*\.h)", ["store"]),
    "MPI": (r"mpi(-ext)?\.h", ["comm", "store"]),
    "xsimd": (r"xsimd/.*", ["math"]),
    "CLI11": (r"CLI/.*", ["cli"]),
}
# These compile slowly, so one file each includes them: for CLI11, a source rather than a header.
IN_ONE_FILE = {"xsimd": ".hpp", "CLI11": ".cpp"}

TREES = ["src", "cuda"]
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def module_of(path: Path) -> str | None:
    """The module of a path that begins with src/ or cuda/; None for an unknown folder."""
    tree, *folders = path.parent.parts
    if tree == "src" and folders[:1] in (["shim"], ["selftest"]):
        return None
    if folders[:1] == ["kinds"] and folders[1:]:
        return f"kinds/{folders[1]}"
    return next((name for n in (2, 1) if (name := "/".join(folders[:n])) in HEIGHT), None)


def height(module: str) -> int:
    return HEIGHT["kinds/*" if module.startswith("kinds/") else module]


def includes(file: Path) -> Iterator[tuple[int, str]]:
    """The line and the name of each include."""
    for number, line in enumerate(file.read_text().splitlines(), start=1):
        if match := INCLUDE.match(line):
            yield number, match[1]


def locate(name: str, includer: Path, root: Path) -> Path | None:
    """The file of the checkout that an include names, relative to the root."""
    for folder in [str(includer.parent), *TREES, ".", "tests"]:
        path = Path(os.path.normpath(Path(folder, name)))
        if (root / path).is_file():
            return path
    return None


def layer_problem(module: str, target: Path) -> str | None:
    other = module_of(target) if target.parts[0] in TREES else None
    if other is None:
        return f"{module} may not include {target}, which is in no layer"
    if other != module and height(other) >= height(module):
        where = "beside" if height(other) == height(module) else "above"
        return f"{module} may not include {other}, which is {where} it"
    if module == "runner" and other.startswith("kinds/"):
        return "runner is handed the table of kinds and may not name one"
    return None


def problems(files: list[Path], root: Path) -> Iterator[str]:
    first_user: dict[str, Path] = {}
    for file in (file.relative_to(root) for file in files):
        if file.parts[0] not in TREES:
            continue
        module = module_of(file)
        if module is None:
            yield f"{file}: {file.parent} is in no layer; see LAYERS in tools/check_layers.py"
            continue
        for line, name in includes(root / file):
            if (target := locate(name, file, root)) and (problem := layer_problem(module, target)):
                yield f"{file}:{line}: {problem}"
            for library, (pattern, owners) in LIBRARIES.items():
                if not re.fullmatch(pattern, name):
                    continue
                suffix = IN_ONE_FILE.get(library)
                if module not in owners:
                    yield f"{file}:{line}: only {' and '.join(owners)} may include {library}"
                elif suffix and file.suffix != suffix:
                    yield f"{file}:{line}: only one {suffix} file may include {library}"
                elif suffix and (first := first_user.setdefault(library, file)) != file:
                    yield f"{file}:{line}: only one file may include {library}, and {first} does"


def check(files: list[Path], root: Path) -> bool:
    found = list(problems(files, root))
    for problem in found:
        print(problem, flush=True)
    return not found


if __name__ == "__main__":
    checkout = Path(__file__).resolve().parent.parent
    cpp_files = [file for file in checkout_files(checkout) if file.suffix in CPP]
    sys.exit(0 if check(cpp_files, checkout) else 1)
