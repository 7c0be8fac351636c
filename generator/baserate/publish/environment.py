"""The Jinja environment in which a site and the report are both written."""

import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.utils import missing as absent

from baserate.formats import FORMATS
from baserate.publish import claims, lint, tracing
from baserate.publish.errors import BuildError, Faults, cause
from baserate.publish.numbers import as_filter, counted
from baserate.version import PROJECT

MACROS = "macros.jinja"
STANDARD_MACROS = PROJECT / "templates" / MACROS
# Under this key a context may hold a function that finds any other name, or else gives None.
LOOKUP = "_lookup"


class _LazyContext(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = super().resolve_or_missing(key)
        if value is absent and LOOKUP in self.parent:
            found = self.parent[LOOKUP](key)
            return absent if found is None else found
        return value


class _Undefined(jinja2.StrictUndefined):
    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, self._undefined_name
        if isinstance(owner, tracing.Traced | tracing.TracedNumber | tracing.MissingValue):
            return tracing.missing(owner, name)
        if name == "caller":
            return "this needs a body, between {% call ... %} and {% endcall %}"
        if owner is absent and not self._undefined_hint:
            return f"{name!r} is undefined: no scenario or variable has that name"
        return super()._undefined_message


class _Environment(jinja2.Environment):
    context_class = _LazyContext

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        lint.check_anchors(source, f"templates/{name}")
        template = super()._parse(source, name, filename)
        lint.check(template, f"templates/{name}")
        return template


def _only_formatted(value: Any) -> Any:
    if isinstance(value, jinja2.Undefined):
        value._fail_with_undefined_error()
    if hasattr(value, "__html__") or (isinstance(value, str) and not lint.typed_number(value)):
        return value
    if isinstance(value, tracing.Traced):
        raise BuildError(tracing.not_a_number(value))
    name = getattr(value, "id", value)
    raise BuildError(f"{name!r} is printed without a format, such as `| pct`")


@cache  # it recompiles a template whose file has changed, and only that one
def environment(templates: Path) -> jinja2.Environment:
    env = _Environment(
        loader=jinja2.FileSystemLoader(templates, encoding="utf-8-sig"),
        undefined=_Undefined,
        finalize=_only_formatted,
        autoescape=True,
        optimized=False,  # a page is rendered once, so folding its constants only costs time
        keep_trailing_newline=True,
        extensions=[claims.ClaimExtension],
    )
    env.filters.update({name: as_filter(style) for name, style in FORMATS.items()})
    env.filters["counted"] = counted
    env.tests["none"] = lambda value: value is None or isinstance(value, tracing.MissingValue)
    env.tests["one"] = lambda value: value == 1
    env.tests |= {"positive": lambda value: value > 0, "negative": lambda value: value < 0}
    env.globals.update(claims.CLAIMS)
    return env


def _macros(templates: Path, context: dict[str, Any]) -> dict[str, Callable[..., str]]:
    """The package's, and over them any that the site has of its own."""
    macros: dict[str, Callable[..., str]] = {}
    for folder in dict.fromkeys([STANDARD_MACROS.parent, templates]):
        if (folder / MACROS).exists():
            module = environment(folder).get_template(MACROS).make_module(context | macros)
            macros |= {key: value for key, value in vars(module).items() if key[0] != "_"}
    return macros


def _located(error: Exception, templates: Path, name: str) -> str:
    why = cause(error)
    if why.startswith("No filter named"):
        why += f" The formats are {', '.join(FORMATS)}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_relative_to(templates) and file != STANDARD_MACROS:
            where = file.relative_to(templates).as_posix()
            return f"templates/{where}, line {frame.lineno}: {why}"
    return f"templates/{name}: {why}"


def attempt(templates: Path, name: str, context: dict[str, Any]) -> tuple[str, list[str]]:
    """The text, which is empty if it could not be finished, and every fault met on the way."""
    with claims.collecting() as faults:
        try:
            template = environment(templates).get_template(name)
            return template.render(context | _macros(templates, context)), faults
        except Faults as error:
            return "", faults + error.faults
        except Exception as error:
            return "", [*faults, _located(error, templates, name)]


def render(templates: Path, name: str, context: dict[str, Any]) -> str:
    text, faults = attempt(templates, name, context)
    if faults:
        raise Faults(faults)
    return text
