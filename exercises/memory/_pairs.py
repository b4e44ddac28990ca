"""The statement that the memory exercises share."""

from .. import Array, Work, _


def say_pairs(work: Work, keys: Array, patterns: Array) -> None:
    work.say(
        _("A linear associative memory stores these pairs. Each vector is a column, listed here as a row.")
    )
    work.table(
        ["$k$", _("Key $x_k$"), _("Pattern $y_k$")],
        [(k, x, y) for k, (x, y) in enumerate(zip(keys, patterns), start=1)],
    )
    work.convention(_(r"The memory is $M = \sum_k y_k x_k^\top$, and its response to a key $x$ is $Mx$."))
