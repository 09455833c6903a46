"""Names for type checkers. Nothing imports this module at run time."""

import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._simulation import Simulation

FilePath: TypeAlias = str | os.PathLike[str]
#: Text with units, a number in SI units, a boolean, several of these, a path, or None for the default.
Value: TypeAlias = ArrayLike | Sequence[float | str] | FilePath | None
Source: TypeAlias = FilePath | ArrayLike | Simulation | Sequence[FilePath] | Sequence[ArrayLike]
#: Takes the stage's name and the share of the whole job that is done.
Progress: TypeAlias = Callable[[str, float], object]
