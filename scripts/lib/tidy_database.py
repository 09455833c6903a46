"""Rewrite a compile database for clang-tidy: each file once, with clang's CUDA flags and precompiled headers."""

import argparse
import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PRECOMPILED_HEADER = re.compile(r"(fpmkit_precompiled_\w+)\.dir/cmake_pch\.hxx")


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


def cuda_flags(nvcc: str) -> list[str]:
    """The host pass also parses the device code, so one pass checks both."""
    toolkit = Path(nvcc).resolve().parents[1]
    return ["-x", "cuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"]


def for_clang(entry: dict[str, str], folder: Path) -> list[str]:
    words = shlex.split(entry["command"])
    flags = list(parsing_flags(words))
    if entry["file"].endswith(".cu"):
        flags += cuda_flags(words[0])
    elif header := PRECOMPILED_HEADER.search(entry["command"]):
        precompiled = str(folder / f"{header[1]}.pch")
        if entry["file"].endswith("cmake_pch.hxx.cxx"):
            source = entry["file"].removesuffix(".cxx")
            return ["clang++-22", *flags, "-fpch-instantiate-templates", "-x", "c++-header", source, "-o", precompiled]
        flags += ["-include-pch", precompiled]
    return ["clang++-22", *flags, "-c", entry["file"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path)
    parser.add_argument("rewritten", type=Path)
    paths = parser.parse_args()
    build, folder = paths.original.resolve().parent, paths.rewritten.resolve().parent
    commands = {entry["file"]: for_clang(entry, folder) for entry in json.loads(paths.original.read_text())}
    with ThreadPoolExecutor() as pool:
        list(pool.map(subprocess.check_call, [command for command in commands.values() if "c++-header" in command]))
    ours = [
        {"directory": str(build), "file": file, "arguments": command}
        for file, command in commands.items()
        if build not in Path(file).parents
    ]
    paths.rewritten.write_text(json.dumps(ours, indent=1))


if __name__ == "__main__":
    main()
