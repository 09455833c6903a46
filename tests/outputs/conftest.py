"""Results whose pixels the tests know, made by editing what a small solve wrote."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest

NAME = 'Côte d\'Azur <b>5 µm & "more" <!--.h5'
PIXEL_M = 0.40625e-6


@pytest.fixture(scope="session")
def fpmkit():
    def run(*words, status=0):
        done = subprocess.run([os.environ["FPMKIT_PROGRAM"], *map(str, words)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


@pytest.fixture(scope="session")
def solve(fpmkit, tmp_path_factory):
    stack = tmp_path_factory.mktemp("stack") / NAME
    fpmkit("simulate", "-o", stack, "--size", 40, 48, "--leds", 5)

    def run(output, *more):
        fpmkit("reconstruct", stack, *more, "-o", output, "--device", "cpu", "--calibrate", "off", "--iterations", 2)
        return output

    run.input_name = NAME
    return run


@pytest.fixture(scope="session")
def make_result(solve, tmp_path_factory):
    solved = solve(tmp_path_factory.mktemp("solved") / "result.h5").read_bytes()

    def make(amplitude, phase, name=NAME, **storage):
        path = Path(tmp_path_factory.mktemp("result")) / "result.h5"
        path.write_bytes(solved)
        amplitude, phase = np.float32(amplitude), np.float32(phase)
        with h5py.File(path, "r+") as file:
            del file["amplitude"], file["phase"]
            file["pixel_size"][()] = PIXEL_M
            file.attrs["input_name"] = name
            if amplitude.ndim == 3:
                members = list(file)
                for colour in ("red", "green", "blue"):
                    group = file.create_group(f"channels/{colour}")
                    group.attrs.update(file.attrs)
                    for member in members:
                        file.copy(member, group)
            file.create_dataset("amplitude", data=amplitude, **storage)
            file.create_dataset("phase", data=phase, **storage)
        return SimpleNamespace(path=path, amplitude=amplitude, phase=phase, name=name, pixel_um=PIXEL_M * 1e6)

    return make


@pytest.fixture(scope="session", params=[(1027, 1301), (3, 515, 130)], ids=["grey", "colour"])
def result(request, make_result):
    """Noise of odd sides that end just inside a tile, so that no misplaced pixel can hide."""
    random = np.random.default_rng(1)
    made = make_result(random.uniform(0, 60, request.param), random.normal(0, 5, request.param))
    shape = (-1, *request.param[-2:])
    made.planes = np.concatenate([made.amplitude.reshape(shape), made.phase.reshape(shape)])
    colours = [" red", " green", " blue"] if len(request.param) == 3 else [""]
    made.plane_names = [quantity + colour for quantity in ("amplitude", "phase") for colour in colours]
    return made
