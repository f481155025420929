"""Reads and replaces a deck on disk, so that a crash leaves the old one or the new one, whole."""

import contextlib
import itertools
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from texdeck.errors import TexdeckError, UsageError


def read_deck(path: Path) -> str | None:
    """Bytes that are not UTF-8 come back unchanged when the text is written."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except IsADirectoryError as error:
        raise UsageError(f"{path} is a folder. Name a file in it, such as slides.tex.") from error
    except OSError as error:
        raise TexdeckError(
            f"Cannot read {path}: {error.strerror}. Check its permissions."
        ) from error


def check_writable(path: Path) -> None:
    """Fails before the long work rather than after it."""
    folder = next(parent for parent in path.parents if os.path.exists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TexdeckError(f"Cannot write in {folder}. Make it writable, or pass -o.")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise TexdeckError(f"{path} is read-only. Make it writable, or pass -o.")


def replace_deck(path: Path, old: str | None, new: str) -> bool:
    """False if the file no longer reads `old`: the author or another run came first."""
    check_writable(path)
    with _writing(path):
        if read_deck(path) != old:
            return False
        _put(path, new.encode(errors="surrogateescape"))
    return True


def write_file(path: Path, content: bytes) -> None:
    with _writing(path):
        _put(path, content)


def make_folder(path: Path) -> None:
    """Makes the folder that the file will be in."""
    with _writing(path):
        pass


def back_up(path: Path, text: str) -> Path:
    """Saves the text under the first free name of slides.tex.bak, slides.tex.2.bak and so on."""
    endings = itertools.chain([".bak"], (f".{number}.bak" for number in itertools.count(2)))
    with _writing(path):
        names = (path.with_name(path.name + ending) for ending in endings)
        backup = next(name for name in names if not os.path.lexists(name))
        _put(backup, text.encode(errors="surrogateescape"))
    return backup


def _put(path: Path, content: bytes) -> None:
    # The lock makes one name enough, so the next write clears up after a run that was killed.
    draft = path.with_name(".texdeck-draft")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _lock(path.parent):
            yield
    except OSError as error:
        raise TexdeckError(
            f"Cannot write {path}: {error.strerror}. It is as it was; mend that and run again."
        ) from error


@contextlib.contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Puts no file in the author's folder, and ends with the process."""
    if sys.platform == "win32":
        import tempfile

        from filelock import FileLock

        with FileLock(Path(tempfile.gettempdir(), "texdeck.lock")):
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
