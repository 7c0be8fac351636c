"""A site's folder of Python as the package `scenarios`, in this process and in its workers."""

import atexit
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

PACKAGE = "scenarios"  # a folder's name in imports, as in `from scenarios import model`
# Bytecode is matched to its source by the second, and so can hide a quick edit.
_STUB = "import sys\nsys.dont_write_bytecode = True\n__path__ = [{!a}]\n"


@cache
def _stub_folder() -> str:
    """A worker of joblib or multiprocessing is a new process, and inherits only `sys.path`."""
    folder = tempfile.mkdtemp(prefix="baserate-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def import_folder(folder: Path) -> ModuleType:
    """Afresh, so that one site never sees another's modules."""
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    spec = ModuleSpec(PACKAGE, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[PACKAGE] = module_from_spec(spec)
    Path(_stub_folder(), f"{PACKAGE}.py").write_text(_STUB.format(str(folder.absolute())), "ascii")
    return sys.modules[PACKAGE]


@contextmanager
def running(package: ModuleType) -> Iterator[None]:
    """For as long as its code runs. An installed package needs nothing."""
    if package.__name__ != PACKAGE:
        yield
        return
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, place := _stub_folder())
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_none
        if place in sys.path:
            sys.path.remove(place)
