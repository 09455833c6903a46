"""Do through the Python module what the command line would.

python_job.py MODULE_FOLDER VERB [INPUT...] [-o OUTPUT] [--key=value...]
"""

import sys


def main(module_folder: str, verb: str, *words: str) -> None:
    sys.path.insert(0, module_folder)
    import fpmkit

    flags = (word.removeprefix("--").split("=", 1) for word in words if word.startswith("--"))
    keywords = {key.replace("-", "_"): value for key, value in flags}
    paths = [word for word in words if not word.startswith("-")]
    output = paths.pop() if "-o" in words else None
    sources = [paths] if len(paths) > 1 else paths
    if verb == "export":
        fpmkit.load(paths[0]).save(str(output))
    elif output:
        getattr(fpmkit, verb)(*sources, **keywords).save(output)
    else:
        getattr(fpmkit, verb)(*sources, **keywords)


if __name__ == "__main__":
    main(*sys.argv[1:])
