"""Evaluate a classifier when positives are rare. Only names in an `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from baserate.version import __version__

if TYPE_CHECKING:
    from baserate.core.curve import Curve
    from baserate.core.intervals import Estimate
    from baserate.core.point import OperatingPoint
    from baserate.core.validation import InputError
    from baserate.report.evaluate import evaluate
    from baserate.report.evaluation import Evaluation
    from baserate.report.run import evaluate_file

__all__ = [
    "Curve",
    "Estimate",
    "Evaluation",
    "InputError",
    "OperatingPoint",
    "__version__",
    "evaluate",
    "evaluate_file",
]
# Each is imported when it is first used, so that the command starts without numpy.
_MODULES = {
    "Curve": "core.curve",
    "Estimate": "core.intervals",
    "Evaluation": "report.evaluation",
    "InputError": "core.validation",
    "OperatingPoint": "core.point",
    "evaluate": "report.evaluate",
    "evaluate_file": "report.run",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _load(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'baserate' has no attribute {name!r}")
    return getattr(import_module(f"baserate.{_MODULES[name]}"), name)


if not TYPE_CHECKING:  # or a misspelt name would pass the type checker
    __getattr__ = _load
