"""Unicode signs and LaTeX commands as the plain characters that the grammar knows."""

import re
import unicodedata

# Besides the control and format characters: joiners, fillers and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc\U000e0100-\U000e01ef]"
)
_UNUSUAL = re.compile(r"[^\s -~]")
_INVISIBLE_OPERATOR = re.compile(r"(?<=\d)[\u2061-\u2064](?=\d)")  # it parts two numbers
_THIN_SPACE = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")  # it only groups digits
_LINE_END = re.compile("\r\n?|[\v\f\x1c-\x1f\x85\u2028\u2029]")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—―‐‑‒⁃˗﹣﹘➖", "-")
    | dict.fromkeys("×✕⨯∗", "*")
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("’‘′´΄", "'")
    | dict.fromkeys("≈≃≅~∼≐", "=")
    | dict.fromkeys("$")
    | {"√": "sqrt", "⊤": "T", "ˆ": "^", "\u1680": " "}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿʰʲʳʷʸˡˢˣᴬ-ᵡᶜᶠᶻᶿ"
_SUPERSCRIPT = re.compile(f"(?:[{_RAISED}]|(?<=[⁰¹²³⁴-⁹])[.,·˙](?=[⁰¹²³⁴-⁹]))+")
_SUBSCRIPT = re.compile("[₀-₉]+")
_SMALL_FRACTION = re.compile("([⁰¹²³⁴-⁹]{1,9})/([₀-₉]{1,9})")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_STYLED = re.compile(r"\\(?:text[a-z]{0,6}|math[a-z]{2,3}|mbox|operatorname) ?\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac ?(\d|\\[a-z]+|[a-z]|\{[^{}]*\}) ?(\d|\\[a-z]+|[a-z]|(?=\{))")
_LATEX = re.compile(r"\\\\|\\(?:[,;:! ()\[\]{}%]|[A-Za-z]+)|\{,\}")
_LATEX_MEANS = (
    dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "boxed", "mathbf"], "")
    | dict.fromkeys(["!", "(", ")", "[", "]"], "")
    | dict.fromkeys([",", ";", ":", " ", "quad", "qquad"], " ")
    | dict.fromkeys(["approx", "simeq", "sim"], "=")
    | dict.fromkeys(["lvert", "rvert", "vert"], "|")
    | dict.fromkeys(["dots", "ldots"], "...")
    | {"cdot": "*", "times": "*", "div": "/", "dfrac": "frac", "tfrac": "frac", "top": "T", "intercal": "T"}
    | {"langle": "⟨", "rangle": "⟩", "\\": "\\\\", ",}": ",", "begin": "\\begin", "end": "\\end"}
)


def visible(text: str) -> str:
    """Without the characters that nobody can see, which copying from a page or a calculator leaves behind."""
    if text.isprintable() and text.isascii():
        return text
    return _UNUSUAL.sub(lambda found: _if_visible(found[0]), _INVISIBLE_OPERATOR.sub(" ", text))


def _if_visible(character: str) -> str:
    return "" if unicodedata.category(character) in ("Cc", "Cf") or _BLANK.match(character) else character


def normalise(text: str) -> str:
    if not (text.isascii() and text.isprintable()) or "$" in text or "~" in text:
        text = _LINE_END.sub("\n", _THIN_SPACE.sub("", visible(text))).translate(_SIGNS)
        text = _SMALL_FRACTION.sub(lambda parts: _frac(_flat(parts[1]), _flat(parts[2])), text)
        text = _VULGAR.sub(lambda sign: _frac(*_flat(sign[0]).split("/")), text)
        text = _SUPERSCRIPT.sub(lambda raised: f"^({re.sub('[·˙]', '.', raised[0])})", text)
        text = _flat(_SUBSCRIPT.sub(r"_{\g<0>}", text))
    if "\\" in text or "{,}" in text:
        text = _FRACTION.sub(_braced, _STYLED.sub(r"\1", text))
        text = _LATEX.sub(lambda command: _LATEX_MEANS.get(command[0][1:], command[0][1:]), text)
    return text


def _flat(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def _frac(above: str, below: str) -> str:
    return f"frac{{{above}}}{{{below}}}"


def _braced(fraction: re.Match[str]) -> str:
    r"""LaTeX takes one sign for an argument without braces, as in \frac12."""
    return "frac" + "".join(part if part[:1] in "{" else f"{{{part}}}" for part in fraction.groups())
