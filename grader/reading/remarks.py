"""What people write around a number: labels, units and notes. Only known ones are passed over."""

import re

from ...engine.arithmetic.grammar import TYPED_FUNCTIONS

_CALCULATION = rf"(?i:{'|'.join(TYPED_FUNCTIONS)}|frac)[\d({{]"
_NAME = rf"(?!{_CALCULATION})[^\W\d][\w{{}}^'*]*(?:\([\w, ]*\))?"
_LABEL = re.compile(rf"^{_NAME}\s*[=:]")
_CELL_LABEL = re.compile(rf"(?<=[\s,;(\[]){_NAME}\s*[=:]")
_NUMPY_TYPE = re.compile(r",\s*dtype=[\w.]+|np\.(?:float|int)\d+")
# Stems, in the three languages.
_WORDS = (
    "bit|cycle|epoch|chromosome|synapse|pattern|neuron|member|mutation|individual|cop[iy]|approx|wins"
    "|κύκλ|εποχ|χρωμ[οό]σ|συν[άα]ψ|πρ[όο]τ[υύ]π|νευρών|μέλ[οη]|μεταλλ|άτομ|ψηφί|περίπου"
    "|cykl|epok|chromosom|synaps|wzorc|mutacj|osobnik|około"
)
_REMARK = re.compile(
    rf"(?<=[\d)\]]) ?(?:MW\b|(?:€|EUR)(?: ?/ ?h)?|(?:{_WORDS})[^\W\d]*\.?|\.\.\."
    r"|\((?:to )?\d ?(?:d\.? ?p\.?|decimals?(?: places)?)\))",
    re.IGNORECASE,
)
_BASE_TEN = re.compile(r"^(\d+)(?:_\{?10\}?|\(10\))$")
_ABOUT = re.compile(r"^(?:approx\w*\.?|about|περίπου|około|ok\.) ?", re.IGNORECASE)


def without_remarks(text: str, has_cells: bool) -> str:
    text = _ABOUT.sub("", _LABEL.sub("", text.strip().rstrip(";, ")).strip())
    if has_cells:
        text = _CELL_LABEL.sub("", _NUMPY_TYPE.sub("", text))
    return _BASE_TEN.sub(r"\1", _REMARK.sub("", text))
