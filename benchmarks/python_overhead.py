"""Time the Python module against the command line, from the same stack's file to a result's file."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import fpmkit

TARGET_RATIO = 1.05
SCRIPT = "import sys, fpmkit; fpmkit.reconstruct(sys.argv[1], device=sys.argv[3]).save(sys.argv[2])"


def clocks() -> dict[str, float]:
    """Other work on the machine disturbs the processor's time less. It counts child processes too."""
    return {"elapsed time": time.perf_counter(), "processor time": sum(os.times()[:4])}


def seconds_of(way: Callable[[], object], output: Path) -> dict[str, float]:
    output.unlink(missing_ok=True)
    start = clocks()
    way()
    return {clock: seconds - start[clock] for clock, seconds in clocks().items()}


def print_figures(rounds: list[dict[str, dict[str, float]]], clock: str) -> None:
    print(f"{clock}, and its ratio to the command line's; the target is at most {TARGET_RATIO}")
    for name in rounds[0]:
        ratios = [each[name][clock] / each["command line"][clock] for each in rounds]
        ratio = statistics.median(ratios)
        verdict = "" if name == "command line" else "met" if ratio <= TARGET_RATIO else "MISSED"
        seconds = statistics.median(each[name][clock] for each in rounds)
        print(f"  {name:24}{seconds:7.2f} s  {ratio:.3f} ({min(ratios):.2f} to {max(ratios):.2f})  {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/bin/fpmkit")
    parser.add_argument("--size", type=int, default=512, help="the side of a frame")
    parser.add_argument("--leds", type=int, default=11, help="LEDs per side")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--rounds", type=int, default=5)
    job = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        stack, output = Path(folder, "stack.h5"), Path(folder, "result.h5")
        simulation = fpmkit.simulate(size=(job.size, job.size), leds=job.leds, phantom="tissue", device=job.device)
        simulation.save(stack)
        command = [job.program, "reconstruct", stack, "-o", output, "--device", job.device, "--quiet"]
        ways: dict[str, Callable[[], object]] = {
            "command line": lambda: subprocess.run(command, check=True),
            "a call, on the file": lambda: fpmkit.reconstruct(stack, device=job.device).save(output),
            "a call, on an array": lambda: fpmkit.reconstruct(simulation, device=job.device).save(output),
            "a whole Python process": lambda: subprocess.run(
                [sys.executable, "-c", SCRIPT, stack, output, job.device], check=True
            ),
        }
        # Taking turns spreads a drifting load evenly.
        rounds = [{name: seconds_of(way, output) for name, way in ways.items()} for _ in range(job.rounds)]
        print(f"{simulation} on {fpmkit.load(output).device}: medians of {job.rounds} rounds, and the ratios' range")

    for clock in clocks():
        print_figures(rounds, clock)


if __name__ == "__main__":
    main()
