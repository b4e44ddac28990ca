"""The bias convention, and the mistakes that every form of the delta rule shares."""

from ...engine.backprop import cost
from ...engine.vectors import squared_norm
from .. import Value, Work, _

BIAS_INPUTS = {"subtracted": -1, "added": 1}


def state_bias(work: Work, bias: str) -> tuple[str, int]:
    """States the convention. Returns the bias's sign in formulas, and the constant input to compute with."""
    if bias == "subtracted":
        work.convention(
            _(r"A net input is $u = w \cdot x - b$: the bias is a weight on a constant input of $-1$.")
        )
    else:
        work.convention(
            _(r"A net input is $u = w \cdot x + b$: the bias is a weight on a constant input of $+1$.")
        )
    return "-" if bias == "subtracted" else "+", constant_input(work, bias)


def constant_input(work: Work, bias: str) -> int:
    is_flipped = work.mistake("bias-sign", _("You gave the bias the wrong sign."))
    return -BIAS_INPUTS[bias] if is_flipped else BIAS_INPUTS[bias]


def input_in_update(work: Work, bias_input: int) -> int:
    is_flipped = work.mistake(
        "bias-update-sign", _("You moved the bias the wrong way: mind the sign of its constant input.")
    )
    return -bias_input if is_flipped else bias_input


def error_of(work: Work, target: Value, output: Value) -> Value:
    is_reversed = work.mistake("error-sign", _("You took the error as $y - d$; it is $d - y$."))
    return output - target if is_reversed else target - output


def cost_of(work: Work, errors: Value) -> Value:
    is_doubled = work.mistake("half-lost", _("You left out the factor of one half."))
    return squared_norm(errors) if is_doubled else cost(errors)
