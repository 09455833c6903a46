"""Turns keyword arguments into the text that the flags of the same names take."""

from __future__ import annotations

import numbers
import os

from . import _core
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, TypeVar

    from ._types import Value

    Function = TypeVar("Function", bound=Callable[..., Any])


class Keyword:
    def __init__(self, key: str, help: str, hint: str, units: list[tuple[str, float]]) -> None:
        self.key, self.help, self.hint = key, help, hint
        self.units = units  # the symbol and SI size of each number's unit; the last serves the rest


def by_name(rows: list[Any]) -> dict[str, Keyword]:
    return {row[0].replace("-", "_"): Keyword(*row) for row in rows}


INPUT_KEYWORDS = by_name(_core.input_keywords)
SIMULATION_KEYWORDS = by_name(_core.simulation_keywords)


def plain(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def word(value: object, symbol: str, size: float) -> str | None:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, numbers.Integral) and size == 1:
        return f"{value}{symbol}"
    return f"{float(value) / size:.15g}{symbol}" if isinstance(value, numbers.Real) else None


def led_list(leds: Any) -> str:
    import numpy as np

    table = np.asarray(leds)
    if table.ndim != 2 or not 2 <= table.shape[1] <= 4 or table.dtype.kind not in "fiu":
        raise Error(
            f"leds holds {table.dtype} in the shape {table.shape}; give a row of numbers for each LED: its position "
            "along the rows and the columns, and perhaps its height and its frame"
        )
    header = ["y_m", "x_m", "z_m", "frame"][: table.shape[1]]
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *table.tolist()])


def text(keyword: Keyword, value: Any) -> str:
    if keyword is INPUT_KEYWORDS["leds"] and not isinstance(value, str | os.PathLike):
        return led_list(value)
    parts = plain(value)
    parts = parts if isinstance(parts, list | tuple | range) else [parts]
    words = [word(plain(part), *keyword.units[min(i, len(keyword.units) - 1)]) for i, part in enumerate(parts)]
    if None in words:
        raise TypeError(f"{keyword.key} takes text, numbers or a path ({keyword.hint}), not {value!r:.60}")
    return " ".join(map(str, words))


def statements(function: Callable[..., Any], table: dict[str, Keyword], given: Mapping[str, Value]) -> dict[str, bytes]:
    for name in given.keys() - table.keys():
        import difflib
        import inspect

        known = list(inspect.signature(function).parameters)
        nearest = difflib.get_close_matches(name.lower(), known, n=1)
        advice = f"did you mean {nearest[0]!r}?" if nearest else f"it takes {', '.join(known)}"
        raise TypeError(f"{function.__name__}() has no keyword {name!r}; {advice}")
    return {
        table[name].key: os.fsencode(text(table[name], value)) for name, value in given.items() if value is not None
    }


def takes(table: dict[str, Keyword]) -> Callable[[Function], Function]:
    """Spell a function's **keywords out in its signature and its help."""

    def declare(function: Function) -> Function:
        code, defaults = function.__code__, function.__kwdefaults__ or {}
        optional = [f"{name}={defaults.get(name)!r}" for name in [*defaults, *table]]
        parameters = ", ".join([*code.co_varnames[: code.co_argcount], "*", *optional])
        vars(function)["__text_signature__"] = f"({parameters})"  # which inspect reads, as for compiled functions
        own = map(str.strip, (function.__doc__ or "").strip().splitlines())
        lines = [f"{name}: {keyword.help} ({keyword.hint})" for name, keyword in table.items()]
        function.__doc__ = "\n".join([*own, "", *lines])
        return function

    return declare
