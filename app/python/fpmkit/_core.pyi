# The compiled module is private; the package gives its values their types.
from typing import Any

def __getattr__(name: str) -> Any: ...
