"""Whether the packages that scanning needs are installed."""

import sys
from importlib.util import find_spec

from ..support.errors import InputError

MODULES = ["cv2", "onnxruntime", "rapidocr"]


def has_scan_extra() -> bool:
    return all(map(find_spec, MODULES))


def require_scan_extra() -> None:
    if has_scan_extra():
        return
    if sys.version_info >= (3, 15):
        raise InputError(
            "scanning needs onnxruntime and rapidocr. Install Stepmark with Python 3.14 for them"
        )
    raise InputError(
        "scanning needs more packages. In the folder that you installed Stepmark from, run: "
        'pip install ".[scan]"'
    )
