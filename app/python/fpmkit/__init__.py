"""Fourier ptychographic microscopy: from frames lit by an LED board to amplitude and phase."""

import atexit

from . import _core
from ._calibration import Calibration, Pose
from ._errors import Error, IncompleteSetup
from ._jobs import calibrate, inspect, reconstruct, simulate
from ._result import Channel, Result, load
from ._simulation import Simulation, Truth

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
