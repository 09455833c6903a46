"""Fourier ptychographic microscopy: from frames lit by an LED board to amplitude and phase."""

# Importing NumPy, dataclasses, inspect or typing would take longer than many a job. So the modules that take a file to
# its result import them only for type checkers, or in the functions that need them.

import atexit

from . import _core
from ._errors import Error, IncompleteSetup
from ._jobs import calibrate, inspect, reconstruct, simulate
from ._result import Channel, Result, load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._calibration import Calibration, Pose
    from ._simulation import Simulation, Truth
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'fpmkit' has no attribute {name!r}")
        from . import _calibration, _simulation

        return getattr(_calibration, name, None) or getattr(_simulation, name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Calibration",
    "Channel",
    "Error",
    "IncompleteSetup",
    "Pose",
    "Result",
    "Simulation",
    "Truth",
    "calibrate",
    "inspect",
    "load",
    "reconstruct",
    "simulate",
]
__version__: str = _core.version

atexit.register(_core.stop_all_jobs)
