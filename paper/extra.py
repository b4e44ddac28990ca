"""Whether the packages that scanning needs are installed."""

import sys
from importlib.util import find_spec

from ..support.errors import InputError

MODULES = ["cv2", "onnxruntime", "rapidocr"]


def has_scan_extra() -> bool:
    return all(map(find_spec, MODULES))


def require_scan_extra() -> None:
    if not find_spec("onnxruntime") and sys.version_info >= (3, 15):
        raise InputError(
            "scanning needs the package onnxruntime. If pip finds none for this Python, install Stepmark"
            " with Python 3.14"
        )
    if not has_scan_extra():
        raise InputError(
            "scanning needs more packages. In the folder that you installed Stepmark from, run: "
            'pip install ".[scan]"'
        )
