import os
import subprocess

import pytest

import fpmkit

QUICK = {"calibrate": False, "iterations": 2, "device": "cpu"}


@pytest.fixture(scope="session")
def simulation():
    return fpmkit.simulate(size=(40, 48), leds=5, phantom="tissue", device="cpu")


@pytest.fixture(scope="session")
def stack(simulation, tmp_path_factory):
    path = tmp_path_factory.mktemp("stacks") / "stäck <1>.h5"
    simulation.save(path)
    return path


@pytest.fixture(scope="session")
def solve():
    return lambda source, **keywords: fpmkit.reconstruct(source, **QUICK | keywords)


@pytest.fixture(scope="session")
def result(solve, stack):
    return solve(stack)


@pytest.fixture(scope="session")
def program():
    def run(*words):
        return subprocess.run(
            [os.environ["FPMKIT_PROGRAM"], *words], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    return run
