"""Every command's job as a Python function. Bad input raises `InputError`.

The stub beside this file lists them. Each is loaded on first use, so a script pays only for what it calls.
"""

import ast
from importlib import import_module
from pathlib import Path

_MODULE_OF = {
    alias.name: f"..{line.module}"
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_MODULE_OF)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
