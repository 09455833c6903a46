"""Write the type stub of the functions whose keywords come from fpmkit's tables. Its argument is the built package."""

import importlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path


def typed_signature(function: Callable[..., object]) -> inspect.Signature:
    """The spelt-out signature has no types, so they come from the one in the source."""
    names = inspect.signature(function).parameters
    del vars(function)["__text_signature__"]
    written = inspect.signature(function)
    *_, rest = written.parameters.values()
    keyword = rest.replace(kind=rest.KEYWORD_ONLY, default=None)
    return written.replace(parameters=[written.parameters.get(name, keyword.replace(name=name)) for name in names])


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package.parent))  # pip needs PYTHONPATH for itself
    jobs = importlib.import_module("fpmkit._jobs")
    # The stub needs the same names as the module does.
    preamble = inspect.getsource(jobs).partition("__all__")[0]
    lines = [line for line in map(str.strip, preamble.splitlines()) if line.startswith("from ")]
    for name in jobs.__all__:
        function = getattr(jobs, name)
        lines += ["", f"def {name}{typed_signature(function)}:", f'    r"""{inspect.getdoc(function)}\n    """']
    (package / "_jobs.pyi").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
