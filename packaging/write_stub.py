"""Write the type stub of the functions whose keywords come from fpmkit's tables. Its argument is the file to write."""

import inspect
import sys
from pathlib import Path

import fpmkit._jobs


def main() -> None:
    # The stub needs the same names as the module does.
    lines = [line for line in inspect.getsource(fpmkit._jobs).splitlines() if line.startswith("from ")]
    for name in fpmkit._jobs.__all__:
        function = getattr(fpmkit._jobs, name)
        lines += ["", f"def {name}{inspect.signature(function)}:", f'    r"""{inspect.getdoc(function)}\n    """']
    Path(sys.argv[1]).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
