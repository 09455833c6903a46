import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

from numpy.typing import ArrayLike

FilePath: TypeAlias = str | os.PathLike[str]
#: Text with units, a number in SI units, a boolean, several of these, a path, or None for the default.
Value: TypeAlias = ArrayLike | Sequence[float | str] | FilePath | None
#: Takes the stage's name and the share of the whole job that is done.
Progress: TypeAlias = Callable[[str, float], object]
