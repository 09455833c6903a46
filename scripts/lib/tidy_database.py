"""Rewrite a compile database for clang-tidy: each file once, and clang's CUDA flags in place of nvcc's."""

import argparse
import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

PRECOMPILED_HEADER = re.compile(r'-Winvalid-pch -include ("[^"]*"|\S+)')


def preprocessor_flags(words: list[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word == "-isystem":
            yield from (word, next(remaining))
        elif word.startswith("-isystem="):
            yield from word.split("=", 1)
        elif word.startswith(("-I", "-D", "-std=")):
            yield word


def clang_cuda_command(words: list[str], source: str) -> list[str]:
    """The host pass also parses the device code, so one pass checks both."""
    toolkit = Path(words[0]).resolve().parents[1]
    cuda = ["-x", "cuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
    return ["clang++", *cuda, "-isystem", str(toolkit / "include/cccl"), *preprocessor_flags(words), "-c", source]


def for_clang(entry: dict[str, str]) -> dict[str, object]:
    words = shlex.split(PRECOMPILED_HEADER.sub("", entry["command"]))
    if entry["file"].endswith(".cu"):
        words = clang_cuda_command(words, entry["file"])
    # Warnings are the real compiler's business, and clang's differ.
    return {"directory": entry["directory"], "file": entry["file"], "arguments": [*words, "-w"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path)
    parser.add_argument("rewritten", type=Path)
    paths = parser.parse_args()
    entries = json.loads(paths.original.read_text())
    generated = paths.original.resolve().parent
    by_file = {entry["file"]: for_clang(entry) for entry in entries if generated not in Path(entry["file"]).parents}
    paths.rewritten.write_text(json.dumps(list(by_file.values()), indent=1))


if __name__ == "__main__":
    main()
