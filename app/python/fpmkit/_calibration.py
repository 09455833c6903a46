from __future__ import annotations

from dataclasses import dataclass, field

from . import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._types import FilePath


@dataclass(frozen=True)
class Pose:
    """How the LED board and the objective differ from what was stated, in SI units. Pairs are (row, column)."""

    shift: tuple[float, float]
    rotation: float
    height_change: float  # as a share of the stated height
    tilt: tuple[float, float]
    field_curvature: float
    na: float


@dataclass(frozen=True)
class Calibration:
    """A microscope's true geometry. Give it as `profile=` with other stacks from the same microscope."""

    pose: Pose
    uncertainty: Pose  # one standard deviation of each value
    notes: tuple[str, ...]
    toml: str = field(repr=False)  # the whole profile

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Write a .toml profile. An existing file is replaced only with `force`."""
        _core.save_profile(self.toml, path, force)
