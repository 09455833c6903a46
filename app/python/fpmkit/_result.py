from __future__ import annotations

from functools import cached_property

from . import _core
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    import numpy as np
    from numpy.typing import NDArray

    from ._types import FilePath, Progress


class Channel:
    """What the solver found for one colour. Lengths are in metres, and pairs are (row, column)."""

    pixel_size: float
    wavelength: float
    na: float
    synthetic_na: float
    measured_resolution: float | None  # the finest period, if `measure_resolution` asked for it
    illumination_na: NDArray[np.float64]  # LEDs x 2: the directions used, at the centre of the field
    residual_per_led: NDArray[np.float32]  # NaN for a frame that was not used
    residual_per_sweep: NDArray[np.float32]
    tile_centres: NDArray[np.float64]  # tile rows x tile columns x 2, in camera pixels
    pupil_step_na: float
    calibration_notes: tuple[str, ...]
    device: str
    settings: dict[str, str]  # every option as it was used, by its flag
    _pupils: list[NDArray[np.complex64]]

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)

    if not TYPE_CHECKING:  # which would otherwise take any name for an attribute

        def __setattr__(self, name, value):
            raise AttributeError(f"cannot assign to field {name!r}")

    @cached_property
    def pupils(self) -> NDArray[np.complex64]:
        """Tile rows x tile columns x side x side, with the optical axis at the middle sample."""
        import numpy as np

        side = max(map(len, self._pupils))
        padded = np.stack([np.pad(pupil, (side - len(pupil)) // 2) for pupil in self._pupils])
        return padded.reshape(*self.tile_centres.shape[:2], side, side)


class Result(Channel):
    """A reconstruction. With colour, the pictures have a leading axis of 3, and the other figures are green's."""

    amplitude: NDArray[np.float32]  # in the square root of camera counts
    phase: NDArray[np.float32]  # in radians
    channels: tuple[Channel, ...]  # one, or red, green and blue
    input_notes: tuple[str, ...]  # what was assumed or found while the input was opened
    _inputs: tuple[str, ...]
    _held: Any

    def __init__(self, held: Any, notes: tuple[str, ...] = (), inputs: tuple[str, ...] = ()) -> None:
        super().__init__(_held=held, input_notes=notes, _inputs=inputs)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            # Most fields are arrays, so a result that is only saved never imports NumPy.
            if name in FIELDS:
                channels = self._held.channels()
                vars(self).update(
                    channels[len(channels) // 2],
                    amplitude=self._held.amplitude(),
                    phase=self._held.phase(),
                    channels=tuple(Channel(**fields) for fields in channels),
                )
            return object.__getattribute__(self, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *FIELDS})

    def save(
        self,
        path: FilePath,
        *,
        force: bool = False,
        show: Literal["amplitude", "phase"] = "amplitude",
        colour_map: str = "grey",
        scale_bar: bool = True,
        sharpen: bool = False,
        compress: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Write .h5, .ome.tif, .ome.zarr, .png or .html, with any changes made in place to the pictures.

        An existing file is replaced only with `force`, and an input never. The rest is as in `fpmkit export`.
        """
        if show not in ("amplitude", "phase"):
            raise Error(f'show cannot be "{show}"; give amplitude|phase')
        self._held.save(path, force, self._inputs, show == "phase", colour_map, scale_bar, sharpen, compress, progress)

    def __repr__(self) -> str:
        size = " x ".join(map(str, self.amplitude.shape))
        return f"<fpmkit.Result: {size} pixels of {self.pixel_size * 1e6:.3g} µm>"

    def __reduce__(self) -> tuple[Any, ...]:
        import tempfile
        from pathlib import Path

        # The result's own file is the one form that holds all of it.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "result.h5")
            self.save(path)
            return unpickle, (path.read_bytes(), self.input_notes, self._inputs)


FIELDS = {*Channel.__annotations__, *Result.__annotations__}


def unpickle(contents: bytes, notes: tuple[str, ...], inputs: tuple[str, ...]) -> Result:
    import tempfile
    from pathlib import Path

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "result.h5")
        path.write_bytes(contents)
        return Result(_core.load(path), notes, inputs)


def load(path: FilePath) -> Result:
    """Read an HDF5 result into memory."""
    return Result(_core.load(path))
