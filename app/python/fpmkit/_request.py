"""Sorts whatever was given as a source into paths and arrays."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._calibration import Calibration
from ._errors import Error
from ._keywords import INPUT_KEYWORDS, statements
from ._simulation import Simulation
from ._types import FilePath, Value

Source: TypeAlias = FilePath | ArrayLike | Simulation | Sequence[FilePath] | Sequence[ArrayLike]


def stacks_in(frames: Any) -> list[NDArray[Any]]:
    array = np.asarray(frames)
    if array.ndim == 3 or (array.ndim == 4 and array.shape[3] == 3):
        return [array]
    if array.ndim == 4 and len(array) == 3:
        return list(array)
    raise Error(
        f"the array is of shape {array.shape}; give frames x rows x columns, and for colour a first or last axis of 3"
    )


def paths_and_stacks(source: Any) -> tuple[list[FilePath], list[NDArray[Any]]]:
    parts = list(source) if isinstance(source, list | tuple) else [source]
    if any(isinstance(part, str | os.PathLike) for part in parts):
        if not all(isinstance(part, str | os.PathLike) for part in parts):
            raise Error("the source mixes paths with other things; give only paths, or only arrays")
        return parts, []
    if len(parts) > 1 and len({np.shape(part) for part in parts}) > 1 and len(parts) != 3:
        raise Error("the frames in the list differ in size; give frames from one camera and one region of it")
    if len(parts) in (1, 3):
        return [], [stack for part in parts for stack in stacks_in(part)]
    return [], stacks_in(parts)


@contextmanager
def request(
    function: Callable[..., Any], source: Source, profile: FilePath | Calibration | None, keywords: Mapping[str, Value]
) -> Iterator[Any]:
    keywords = {name: value for name, value in keywords.items() if value is not None or name not in INPUT_KEYWORDS}
    if isinstance(source, Simulation):
        replaced = {"leds"} if "board" in keywords else set()
        keywords = {name: value for name, value in source.setup.items() if name not in replaced} | keywords
        source = source.frames
    typed = statements(function, INPUT_KEYWORDS, keywords)
    paths, stacks = paths_and_stacks(source)
    with ExitStack() as cleanup:
        if isinstance(profile, Calibration):
            path = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "calibration.toml")
            profile.save(path)
            profile = path
        yield _core.Request(paths, tuple(stacks), profile, typed)
