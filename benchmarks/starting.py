"""A cold start, against importing SymPy."""

import tempfile
from functools import partial
from pathlib import Path

from timing import command, seconds, show, sympy_import, verdict


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.txt")
        answers.write_text("u_hidden = [0.1 0.2]\n")
        for most, arguments in (
            (0.5, ["--help"]),
            (1, ["check", "backprop-step", "--seed", 1, "--answers", answers]),
        ):
            elapsed = seconds(partial(command, *arguments), repeats=5)
            show(arguments[0], elapsed, remark=verdict(f"{most}×", elapsed <= most * sympy_import()))


if __name__ == "__main__":
    main()
