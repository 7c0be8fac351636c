"""Options as people write them, on the command line or in Python, as `Options`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import date
from typing import Any

import numpy as np

from baserate.analysis.options import PER_CASE, USUAL_ASSURANCE, Options
from baserate.errors import InputError, dashed, flag
from baserate.reading.cases import COSTS
from baserate.reading.columns import fold
from baserate.reading.currencies import currency_of
from baserate.reading.numbers import readings
from baserate.reading.validator import Rules

RATES = ("prevalence", "min_recall", "min_precision", "max_fpr", "assurance")
SWITCHES = ("probabilities", "lower_is_positive", "drop_missing")


def as_words(given: Mapping[str, Any]) -> Iterator[str]:
    """As they would be typed after the command."""
    for name, value in given.items():
        if name in SWITCHES:
            yield from [dashed(name)] * bool(value)
        elif isinstance(value, Mapping):
            yield from (word for x in value for word in (dashed(name), f"{x}={value[x]}"))
        elif value is not None:
            for each in value if np.ndim(value) else [value]:
                yield from (dashed(name), str(each))


def parse_options(given: Mapping[str, Any], models: Sequence[str]) -> Options:
    """A cost that is a column must be given as PER_CASE. What is not an option is ignored."""
    named = {each.name: given.get(each.name) for each in fields(Options)}
    assurance = named["assurance"]
    if isinstance(assurance, str) and assurance.strip().lower() == "off":
        named["assurance"] = None
    parsed = {
        name: _parse(name, value, models) for name, value in named.items() if value is not None
    }
    for name in ("every", "time_format", "choose_until", "until"):
        if given.get(name) is not None and given.get("time") is None:
            raise InputError(f"{flag(name)} needs each case's time. Give {flag('time')} with it")
    has_rate = parsed.get("min_recall") or parsed.get("min_precision") or "max_fpr" in parsed
    if assurance is None and has_rate and "threshold" not in parsed:
        parsed["assurance"] = USUAL_ASSURANCE
    options = Options(**parsed)
    is_sized = options.volume or given.get("time") is not None
    if options.capacity is not None and options.prevalence and not is_sized:
        raise InputError(
            f"{flag('capacity')} is for one period, but after reweighting to {flag('prevalence')} "
            f"nothing says how many cases a period has. Give {flag('volume')} or {flag('time')}"
        )
    return options


def parse_rules(given: Mapping[str, Any], options: Options) -> Rules:
    positive, fixed = given.get("positive"), options.threshold
    thresholds = fixed.values() if isinstance(fixed, Mapping) else [] if fixed is None else [fixed]
    return Rules(
        None if positive is None else str(positive),
        bool(given.get("drop_missing")),
        options.every,
        given.get("time_format"),
        options.choose_until,
        options.until,
        options.needs_risks,
        options.rank_by == "loss",
        (*thresholds, *options.risk),
        _unlabelled_are(given),
    )


def _unlabelled_are(given: Mapping[str, Any]) -> str | None:
    meaning, is_audit = given.get("unlabelled"), given.get("sampled_within") is not None
    if meaning is None:
        return "weighted" if is_audit else None
    if not isinstance(meaning, str) or meaning != "negative":
        raise InputError(f"{flag('unlabelled')} can only be negative, not {meaning!r}")
    if is_audit:
        raise InputError(
            f"{flag('unlabelled', 'negative')} and {flag('sampled_within')} give a missing label "
            "two meanings. Give one or the other"
        )
    return meaning


def _parse(name: str, value: Any, models: Sequence[str]) -> Any:
    if name in RATES:
        return as_rate(value, flag(name))
    if name in SWITCHES:
        return bool(value)
    if name in ("volume", "capacity") or (name in COSTS and value is not PER_CASE):
        return _number(value, name)
    if name == "risk":
        risks = value if np.ndim(value) else [value]
        return tuple(sorted({as_rate(risk, flag(name)) for risk in risks}))
    if name == "threshold":
        return _thresholds(value, models) if isinstance(value, Mapping) else _threshold(value)
    if name in ("choose_until", "until"):
        return _moment(value)
    if name == "title":
        return " ".join(str(value).split()) or None
    if name == "currency":
        return _currency(value)
    return value.item() if isinstance(value, np.generic) else value


def _number(value: Any, name: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{flag(name)} must be a number such as 1500.5, not {value!r}") from None


def _currency(value: Any) -> str:
    from babel.numbers import is_currency

    if not is_currency(code := str(value).strip().upper()):
        raise InputError(f"{flag('currency')} must be a code such as USD or EUR, not {value!r}")
    return code


def _threshold(value: Any) -> float:
    """It may be written as a score in a file is, such as 70% or 0,7."""
    found = readings(value, currency_of(value)) if isinstance(value, str) else {}
    if "." in found and "," not in value:
        return found["."]
    if len(found) == 1:
        return next(iter(found.values()))
    return _number(value, "threshold")


def _thresholds(given: Mapping[Any, Any], models: Sequence[str]) -> dict[str, float]:
    """In the models' order, and under their exact names."""
    spelled = {fold(model): model for model in models}
    found = {}
    for key, value in given.items():
        model = str(key) if str(key) in models else spelled.get(fold(str(key)))
        if model is None:
            raise InputError(
                f"{flag('threshold')} names {str(key)!r}, which is not a model. "
                f"The models are {', '.join(map(repr, models))}"
            )
        found[model] = _threshold(value)
    if lacking := [model for model in models if model not in found]:
        raise InputError(
            f"{flag('threshold')} gives none for {', '.join(map(repr, lacking))}. "
            "Give one for every model, or a single number for all"
        )
    return {model: found[model] for model in models}


def _moment(value: Any) -> str | int:
    """A period's number, or a time as text."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text


def as_rate(value: float | str, name: str) -> float:
    """Takes 0.1%, 0.001, 1/1000, 1 in 1,000, 100 per 100,000 or 1:1000, and gives one float."""
    problem = f"{name} must be a rate such as 0.1%, 0.001, 1/1000 or 1 in 1,000, not {value!r}"
    try:
        if not isinstance(value, str):
            return float(value)
        text = re.sub(r"\s*per\s?cent$", "%", value.strip().lower())
        parts = re.fullmatch(r"(.+?)\s*(/|:|in|per|out of|of)\s*(\S.*)", text)
        if not parts:
            if text.endswith("%") or not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
                text = text.replace(",", ".")  # it cannot set off thousands
            return float(f"{float(text[:-1]) / 100:.15g}") if text.endswith("%") else float(text)
        top, bottom = _count(parts[1]), _count(parts[3])
        rate = top / bottom
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        raise InputError(problem) from None
    if any(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", parts[side]) for side in (1, 3)):
        raise InputError(f"{problem}, whose point could set off decimals or thousands")
    if parts[2] == ":" and bottom < 100 * top:
        raise InputError(f"{problem}, which could be a share or odds")
    return rate


def _count(text: str) -> float:
    """Such as 1,000, 10k, 2.5 million or a million."""
    text = re.sub(r"^(an?|one)\b", "1", text)
    for word, power in {"k": 3, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}.items():
        if text.endswith(word):
            return float(f"{_ungrouped(text.removesuffix(word).strip() or '1') * 10**power:.15g}")
    return _ungrouped(text)


def _ungrouped(text: str) -> float:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?", text)
    return float(re.sub(r"[,\s]", "", text) if is_grouped else text)
