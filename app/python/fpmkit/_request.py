"""Sorts whatever was given as a source into paths and arrays."""

from __future__ import annotations

import os
from contextlib import ExitStack, contextmanager

from . import _core
from ._errors import Error
from ._keywords import INPUT_KEYWORDS, statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    from numpy.typing import NDArray

    from ._calibration import Calibration
    from ._types import FilePath, Source, Value


def stacks_in(frames: Any) -> list[NDArray[Any]]:
    import numpy as np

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
    import numpy as np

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
    if not isinstance(source, str | os.PathLike | list | tuple):
        from ._simulation import Simulation

        if isinstance(source, Simulation):
            replaced = {"leds"} if "board" in keywords else set()
            keywords = {name: value for name, value in source.setup.items() if name not in replaced} | keywords
            source = source.frames
    typed = statements(function, INPUT_KEYWORDS, keywords)
    paths, stacks = paths_and_stacks(source)
    with ExitStack() as cleanup:
        if not isinstance(profile, str | os.PathLike | None):
            import tempfile

            from ._calibration import Calibration

            if isinstance(profile, Calibration):
                path = os.path.join(cleanup.enter_context(tempfile.TemporaryDirectory()), "calibration.toml")
                profile.save(path)
                profile = path
        yield _core.Request(paths, tuple(stacks), profile, typed)
