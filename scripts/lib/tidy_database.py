"""Rewrite a compile database for clang-tidy: each file once, with GCC's standard library and clang's CUDA flags."""

import argparse
import functools
import json
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

# Parsing these would take half of clang-tidy's time, so they are precompiled.
COMMON_HEADERS = """fmt/format.h fmt/ranges.h tbb/parallel_for.h algorithm chrono cmath filesystem functional future map
memory numeric optional random ranges span sstream stop_token string thread vector"""


def parsing_flags(words: list[str]) -> Iterator[str]:
    """Only what decides how a file is read. Warnings are the real compiler's business, and clang's differ."""
    yield from ("-w", "-fPIC")
    remaining = iter(words)
    for word in remaining:
        if word == "-isystem":
            yield from (word, next(remaining))
        elif word.startswith("-isystem="):
            yield from word.split("=", 1)
        elif word.startswith(("-I", "-D", "-std=", "-m")):
            yield word


@functools.cache
def library_flags(gcc: str) -> list[str]:
    """Left to itself, clang takes the distribution's standard library, which may be older."""
    libgcc = subprocess.check_output([gcc, "-print-libgcc-file-name"], text=True)
    return [f"--gcc-install-dir={Path(libgcc).parent.resolve()}"]


def cuda_flags(nvcc: str) -> list[str]:
    """The host pass also parses the device code, so one pass checks both."""
    toolkit = Path(nvcc).resolve().parents[1]
    return ["-x", "cuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"]


@functools.cache
def precompiled_flags(gcc: str, standard: str, folder: Path) -> list[str]:
    header, precompiled = folder / "common.hpp", folder / "common.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON_HEADERS.split()))
    flags = [*parsing_flags([standard, "-DFMT_SHARED"]), *library_flags(gcc), "-fpch-instantiate-templates"]
    subprocess.check_call(["clang++-22", *flags, header, "-o", precompiled])
    return ["-include-pch", str(precompiled)]


def for_clang(entry: dict[str, str], folder: Path) -> list[str]:
    compiler, *words = shlex.split(entry["command"])
    flags = list(parsing_flags(words))
    if entry["file"].endswith(".cu"):
        flags += cuda_flags(compiler)
    else:
        flags += library_flags(compiler)
        if not any(flag.startswith("-m") for flag in flags):
            flags += precompiled_flags(compiler, next(flag for flag in flags if flag.startswith("-std=")), folder)
    return ["clang++-22", *flags, "-c", entry["file"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path)
    parser.add_argument("rewritten", type=Path)
    paths = parser.parse_args()
    folder = paths.rewritten.resolve().parent
    ours = {
        entry["file"]: {"directory": entry["directory"], "file": entry["file"], "arguments": for_clang(entry, folder)}
        for entry in json.loads(paths.original.read_text())
        if "/site-packages/" not in entry["file"]
    }
    paths.rewritten.write_text(json.dumps(list(ours.values()), indent=1))


if __name__ == "__main__":
    main()
