"""The functions that take keywords. The build writes this module's type stub, with the keywords spelt out."""

from __future__ import annotations

from . import _core
from ._keywords import INPUT_KEYWORDS, SIMULATION_KEYWORDS, statements, takes
from ._request import request
from ._result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._calibration import Calibration
    from ._simulation import Simulation
    from ._types import FilePath, Progress, Source, Value

__all__ = ["calibrate", "inspect", "reconstruct", "simulate"]


@takes(INPUT_KEYWORDS)
def reconstruct(
    source: Source,
    *,
    profile: FilePath | Calibration | None = None,
    measure_resolution: bool = False,
    progress: Progress | None = None,
    **keywords: Value,
) -> Result:
    """Recover amplitude and phase from a file, a folder, an array or a simulation, or from three for colour.

    An array is frames x rows x columns, and is read in place. `leds` may be an array too: a row for each LED, with its
    position along the rows and the columns, and perhaps its height and its frame.
    A keyword takes its flag's text, or numbers in SI units: `wavelength="532nm"` or `wavelength=532e-9`.
    """
    with request(reconstruct, source, profile, keywords) as job:
        return Result(*job.reconstruct(bool(measure_resolution), progress))


@takes(INPUT_KEYWORDS)
def calibrate(
    source: Source,
    *,
    profile: FilePath | Calibration | None = None,
    progress: Progress | None = None,
    **keywords: Value,
) -> Calibration:
    """Find a microscope's true geometry. The arguments are those of `reconstruct`; of a profile, the setup counts."""
    import tempfile
    from pathlib import Path

    from ._calibration import Calibration, Pose

    with request(calibrate, source, profile, keywords) as job, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "calibration.toml")
        pose, uncertainty, notes = job.calibrate(path, progress)
        return Calibration(Pose(**pose), Pose(**uncertainty), notes, path.read_text("utf-8", "replace"))


@takes(INPUT_KEYWORDS)
def inspect(
    source: Source,
    *,
    profile: FilePath | Calibration | None = None,
    progress: Progress | None = None,
    **keywords: Value,
) -> dict[str, Any]:
    """Say whether a stack can work, as `fpmkit inspect --json` does. The arguments are those of `reconstruct`."""
    import json

    with request(inspect, source, profile, keywords) as job:
        return dict(json.loads(job.inspect(progress)))


@takes(SIMULATION_KEYWORDS)
def simulate(*, progress: Progress | None = None, **keywords: Value) -> Simulation:
    """Make a stack from a phantom and a model of the microscope.

    A keyword takes its flag's text, or numbers in SI units: `rotation="2deg"` or `rotation=0.035`.
    """
    from ._simulation import Simulation, Truth

    typed = statements(simulate, SIMULATION_KEYWORDS, keywords)
    frames, setup, truth = _core.simulate(typed, progress)
    frames.flags.writeable = False  # so that they stay those of the truth
    return Simulation(frames, setup, Truth(**truth), typed)
