"""Reconstruct many stacks from one microscope under Dask, calibrating once.

    python dask_plate.py wells/*.h5 --output results
    python dask_plate.py wells/*.h5 --output results --scheduler tcp://head-node:8786

On a cluster, give each worker one thread and one GPU, and use paths that every worker can reach.
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path

import dask

import fpmkit


def process(stack: Path, output: Path, calibration: fpmkit.Calibration) -> str | None:
    """Save on the worker, so that only a failure's message travels back."""
    try:
        fpmkit.reconstruct(stack, profile=calibration).save(output)
    except fpmkit.Error as error:
        return f"{stack}: {error}"
    return None


def process_all(outputs: dict[Path, Path]) -> list[str]:
    """Take each stack to its output, unless that exists, and return the failures. The first stack is calibrated."""
    calibration = dask.delayed(fpmkit.calibrate)(next(iter(outputs)))
    tasks = [dask.delayed(process)(stack, path, calibration) for stack, path in outputs.items() if not path.exists()]
    return [failure for failure in dask.compute(*tasks) if failure]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stacks", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, required=True, help="a folder for the results")
    parser.add_argument("--scheduler", help="a dask.distributed scheduler's address; without it, local threads")
    arguments = parser.parse_args()

    folder = arguments.output.absolute()
    outputs = {stack.absolute(): folder / f"{stack.stem}.result.h5" for stack in arguments.stacks}
    if len(set(outputs.values())) < len(outputs):
        parser.error("two stacks have the same name, and would share a result")
    folder.mkdir(parents=True, exist_ok=True)

    # One solve already uses every core, so a second local thread only hides the reading and writing.
    address = arguments.scheduler
    with import_module("distributed").Client(address) if address else dask.config.set(num_workers=2):
        failures = process_all(outputs)
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
