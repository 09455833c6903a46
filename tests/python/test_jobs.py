import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import fpmkit

# Left alone, this would take minutes. It is only ever stopped.
ENDLESS = """
import sys, threading, numpy as np, fpmkit
simulation = fpmkit.simulate(size=(64, 64), leds=5, device="cpu")
def endless(progress=None):
    frames = np.tile(simulation.frames, (1, 8, 8))
    keywords = dict(iterations=1000, calibrate=False, denoise=False, kernel="staged", device="cpu")
    fpmkit.reconstruct(frames, **simulation.setup, **keywords, progress=progress)
"""


def run_endless(script):
    return subprocess.run([sys.executable, "-c", ENDLESS + script], capture_output=True, text=True, timeout=60)


def test_progress_rises_to_one_on_the_callers_thread(solve, stack):
    seen = []
    solve(stack, progress=lambda stage, done: seen.append((stage, done, threading.get_ident())))
    stages, shares, threads = zip(*seen, strict=True)
    assert all(stages) and list(shares) == sorted(shares) and shares[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_the_callbacks_exception_stops_the_job_and_propagates():
    outcome = run_endless("endless(lambda stage, done: 1 / 0)")
    assert outcome.stderr.endswith("ZeroDivisionError: division by zero\n")


def test_other_threads_run_during_a_job_and_ctrl_c_stops_it():
    # Neither the timer nor its signal gets through unless the job lets go of the GIL.
    outcome = run_endless("""
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
endless()
""")
    assert outcome.returncode == -signal.SIGINT
    assert "job.reconstruct" in outcome.stderr and outcome.stderr.endswith("KeyboardInterrupt\n")


def test_python_can_exit_while_a_daemon_thread_solves():
    outcome = run_endless("""
started = threading.Event()
threading.Thread(target=endless, args=[lambda stage, done: started.set()], daemon=True).start()
started.wait()
""")
    assert outcome.returncode == 0, outcome.stderr


def test_the_dask_example_finishes_the_good_stacks_and_reports_the_bad(tmp_path):
    simulations = {
        name: fpmkit.simulate(size=(64, 64), leds=5, phantom=name, shift=(6e-4, 0), device="cpu")
        for name in ("tissue", "usaf")
    }
    for name, simulation in simulations.items():
        simulation.save(tmp_path / f"{name}.h5")
    (tmp_path / "broken.h5").write_text("not a stack")

    example = Path(__file__).parents[2] / "examples/dask_plate.py"
    words = [sys.executable, example, "tissue.h5", "broken.h5", "usaf.h5", "--output", "results"]
    outcome = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert outcome.returncode == 1 and "broken.h5" in outcome.stderr and "Traceback" not in outcome.stderr
    assert sorted(os.listdir(tmp_path / "results")) == ["tissue.result.h5", "usaf.result.h5"]
    for name, simulation in simulations.items():
        result = fpmkit.load(tmp_path / f"results/{name}.result.h5")
        assert result.illumination_na == pytest.approx(simulation.truth.illumination_na, abs=3e-3)
        step, true_step = len(result.amplitude) // 64, len(simulation.truth.amplitude) // 64
        pictures = result.amplitude[::step, ::step], simulation.truth.amplitude[::true_step, ::true_step]
        assert np.corrcoef(*map(np.ravel, pictures))[0, 1] > 0.8
