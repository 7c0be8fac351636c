"""Replacing an output folder without losing anything that baserate did not put there."""

import errno
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from baserate.publish.errors import BuildError

MANIFEST = ".baserate-files"
DRAFT = ".baserate-draft"  # marks a folder that holds only some pages
OF_WRITING = (errno.EFBIG, errno.ENOSPC, errno.EDQUOT, errno.EROFS)


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def write(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def write_manifest(folder: Path, ours: Iterable[str]) -> None:
    """MkDocs leaves hidden files in place, so one is listed only if it is known to be `ours`."""
    known = set(ours) - {MANIFEST}
    names = [name for name in _files(folder) if name in known or not name.startswith(".")]
    write(folder, {MANIFEST: "\n".join([MANIFEST, *names]) + "\n"})


def for_draft(folder: Path) -> Path:
    """A draft never replaces a whole site, but goes beside it."""
    is_whole = (folder / MANIFEST).exists() and not (folder / DRAFT).exists()
    return folder.with_name(f"{folder.resolve().name}-draft") if is_whole else folder


def _require_ours(folder: Path, shown: Path, kept: tuple[str, ...]) -> None:
    if not folder.is_dir():
        raise BuildError(f"{shown} is a file; give -o a new or empty folder")
    manifest = folder / MANIFEST
    if manifest.is_file():
        ours = set(manifest.read_text(encoding="utf-8").splitlines())
        others = (name for name in _files(folder) if name.partition("/")[0] not in kept)
        foreign = [name for name in others if name not in ours and ".DS_Store" not in name]
    else:
        foreign = sorted(path.name for path in folder.iterdir())
    if foreign:
        raise BuildError(
            f"{shown} holds {foreign[0]!r}, which baserate did not make, so it will not be "
            "emptied; give -o a new or empty folder"
        )


def _tidy(scratch: Path, folder: Path) -> None:
    """After a build, or one that was killed. Between its two renames, the site is in `old`."""
    if (scratch / "old").exists() and not folder.exists():
        (scratch / "old").rename(folder)
    for name in ("new", "old"):
        shutil.rmtree(scratch / name, ignore_errors=True)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """Its name is fixed, so that the next build finds whatever a killed one left."""
    scratch = folder.with_name(f".baserate-{folder.name}")
    write(scratch, {".gitignore": "*\n"})
    lock = FileLock(scratch / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise BuildError(f"another build is writing {folder}") from None
    try:
        _tidy(scratch, folder)
        yield scratch
    finally:
        _tidy(scratch, folder)
        lock.release()
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def replacing(folder: Path, kept: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yields a folder to fill, which takes the place of `folder` only if all goes well.

    `kept` names folders within it that other tools make. They are carried over as they are.
    """
    folder = folder.resolve()
    if Path.cwd().is_relative_to(folder):
        raise BuildError(f"{folder} cannot be replaced from inside it; give -o a folder below it")
    try:
        with _scratch(folder) as scratch:
            new, old = scratch / "new", scratch / "old"
            if folder.exists():
                _require_ours(folder, folder, kept)
            new.mkdir()
            try:
                yield new
            except BuildError as error:
                unchanged = f"\n{folder} is unchanged." if folder.exists() else ""
                raise BuildError(f"{error}{unchanged}") from error
            write_manifest(new, _files(new))
            if folder.exists():
                folder.rename(old)
                _require_ours(old, folder, kept)  # again, for what was put there meanwhile
                for name in (name for name in kept if (old / name).exists()):
                    shutil.copytree(old / name, new / name, symlinks=True, dirs_exist_ok=True)
            new.rename(folder)
    except OSError as error:
        is_ours = ".baserate-" in str(error.filename) or folder.is_relative_to(str(error.filename))
        if error.errno not in OF_WRITING and not is_ours:
            raise
        raise BuildError(f"{folder} could not be written: {error.strerror}") from error
