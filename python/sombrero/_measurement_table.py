"""A method for each row of the compiled table of measurements. Subclasses give some of them static types."""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from ._errors import InputError
from ._native import core
from ._state import State
from ._values import real_array, real_number, require_finite

Record = TypeVar("Record")
_TABLE = core.measurements()


def typed(kind: type[Record], fields: dict[str, Any]) -> Record:
    """Fields that the dataclass does not declare become plain attributes."""
    record = kind(**{name: fields[name] for name in inspect.signature(kind).parameters})
    vars(record).update(fields)
    return record


class MeasurementTable(State):
    def _measure(self, name: str, **given: Any) -> dict[str, Any]:
        """An option that is None takes its default."""
        texts = {}
        for option, _, quantity, is_list in _TABLE[name][2]:
            if (value := given.get(option)) is None:
                continue
            if quantity:
                value = self._scale.plain(value, quantity, option)
            if is_list:
                values = np.atleast_1d(real_array(value, option))
                require_finite(values, option)
                if values.ndim != 1:
                    raise InputError(f"{option} must be a list of numbers, not of shape {values.shape}")
                texts[option] = ",".join(map(repr, values.tolist()))
            else:
                texts[option] = f"{real_number(value, option)!r}".removesuffix(".0")
        with self._locked_run() as run:
            return core.measure(run, name, texts)


def _namespace(fields: dict[str, Any]) -> SimpleNamespace:
    return SimpleNamespace(
        **{name: _namespace(value) if isinstance(value, dict) else value for name, value in fields.items()}
    )


def _method(name: str) -> Callable[..., SimpleNamespace]:
    _, summary, options = _TABLE[name]
    keyword = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(option, keyword, default=None) for option, *_ in options]
    signature = inspect.Signature([inspect.Parameter("self", keyword), *parameters])

    def method(self: MeasurementTable, *positional: Any, **keywords: Any) -> SimpleNamespace:
        _, *given = signature.bind(self, *positional, **keywords).arguments.items()
        return _namespace(self._measure(name, **dict(given)))

    lines = [f"{summary}. Each scalar and column is an attribute of the result."]
    method.__doc__ = "\n\n".join(lines + [f"{option}: {text}." for option, text, *_ in options])
    method.__name__ = method.__qualname__ = name
    vars(method)["__signature__"] = signature
    return method


for _name in _TABLE:
    setattr(MeasurementTable, _name, _method(_name))
