"""Write the type stub of the functions whose keywords come from fpmkit's tables. Its argument is the built package."""

import importlib
import inspect
import sys
from pathlib import Path


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package.parent))  # pip needs PYTHONPATH for itself
    jobs = importlib.import_module("fpmkit._jobs")
    # The stub needs the same names as the module does.
    lines = [line for line in inspect.getsource(jobs).splitlines() if line.startswith("from ")]
    for name in jobs.__all__:
        function = getattr(jobs, name)
        lines += ["", f"def {name}{inspect.signature(function)}:", f'    r"""{inspect.getdoc(function)}\n    """']
    (package / "_jobs.pyi").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
