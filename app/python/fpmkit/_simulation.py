from __future__ import annotations

from dataclasses import dataclass

from . import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import numpy as np
    from numpy.typing import NDArray

    from ._types import FilePath, Progress


@dataclass(frozen=True, eq=False, repr=False)
class Truth:
    """What a simulation's frames were really made from, in SI units."""

    amplitude: NDArray[np.float32]
    phase: NDArray[np.float32]
    pixel_size: float
    leds: NDArray[np.float64]  # where they really are
    illumination_na: NDArray[np.float64]
    brightness: NDArray[np.float64]
    zernike: NDArray[np.float64]  # RMS coefficients in OSA/ANSI order, without the defocus
    defocus: float


@dataclass(frozen=True, eq=False)
class Simulation:
    """A simulated stack, which serves as a source as it is. To use altered frames, give them with `**setup`."""

    frames: NDArray[np.uint16]
    setup: dict[str, Any]  # the microscope as its user would state it, as keywords
    truth: Truth
    _statements: dict[str, bytes]

    def __repr__(self) -> str:
        return "<fpmkit.Simulation: {} frames of {} x {} pixels>".format(*self.frames.shape)

    def save(self, path: FilePath, *, force: bool = False, progress: Progress | None = None) -> None:
        """Write the stack as an HDF5 file, with its truth."""
        _core.save_simulation(self.frames, self.truth, self._statements, path, force, progress)
