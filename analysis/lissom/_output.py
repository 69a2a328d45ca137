"""Writing the files that a user names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Makes the folder for a file. If the system refuses anything, the error names that file."""
    try:
        if path.is_dir():
            raise OSError(f"cannot write {path}: it is a folder")
        if files := [above for above in path.parents if above.is_file()]:
            raise OSError(f"cannot write {path}: {files[0]} is not a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        about = Path(error.filename or path)
        if error.errno is None or (about.parent != path.parent and about not in path.parents):
            raise
        raise OSError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """Gives a name to write under, which becomes `path` if all goes well."""
    with writing(path):
        draft = path.with_name(f".{os.getpid()}-{path.name}")
        # A film takes minutes, so a refusal should come first.
        draft.touch()
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
