"""The code of a checkout, as git knows it."""

import subprocess
from pathlib import Path

CPP_SOURCES = frozenset({".c", ".cc", ".cpp", ".cu"})
CPP_HEADERS = frozenset({".h", ".hpp", ".cuh", ".inl"})
CPP = CPP_SOURCES | CPP_HEADERS


def checkout_files(root: Path) -> list[Path]:
    """Every file that is tracked, or that is new and not ignored."""
    listing = subprocess.run(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
        cwd=root,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    paths = {root / name for name in listing.split("\0")}
    return sorted(path for path in paths if path.is_file())
