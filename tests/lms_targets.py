"""Reading packages back and marking answers under each target's rules, with none of the exporters' code.

An answer to a box is typed text, or the positions of the options chosen.
"""

import base64
import html
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from xml.etree import ElementTree

BOX = "\ue100"


@dataclass
class Question:
    name: str
    group: str
    page: str  # with BOX where each box stands
    options: list[list[str]]  # per box; none where it is typed in
    score: Callable[[list], float]  # the share of the marks
    solution: str
    figures: dict[str, bytes] = field(default_factory=dict)
    feedback: Callable[[list], list[str]] | None = None

    @property
    def leads(self):
        """What a student reads before each box, since the box before it."""
        return [readable(each) for each in self.page.split(BOX)[:-1]]


def readable(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def parsed(xml):
    root = ElementTree.fromstring(xml)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def unzipped(path):
    with zipfile.ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    manifest = parsed(files["imsmanifest.xml"])
    assert {each.get("href") for each in manifest.iter("file")} == set(files) - {"imsmanifest.xml"}
    resources = {each.get("identifier") for each in manifest.iter("resource")}
    assert {each.get("identifierref") for each in manifest.iter("dependency")} <= resources
    return files, manifest


# Moodle

CLOZE_GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)


def cloze_alternatives(body):
    """Each one's credit, answer and feedback."""
    for alternative in re.split(r"(?<!\\)~", body):
        mark = re.match(r"=|%(-?\d+)%|", alternative)
        answer, *feedback = re.split(r"(?<!\\)#", alternative[mark.end() :], maxsplit=1)
        texts = [
            html.unescape(each).replace(r"\}", "}").replace(r"\#", "#") for each in [answer, *feedback, ""]
        ]
        yield 1 if mark[0] == "=" else int(mark[1] or 0) / 100, texts[0], texts[1]


def cloze_mark(kind, alternatives, answer):
    """The gap's share and its feedback."""
    if kind == "MULTIRESPONSE":
        total = sum(credit for credit, *_ in alternatives if credit > 0)
        ticked = [alternatives[at] for at in answer]
        share = sum(credit / total if credit > 0 else credit for credit, *_ in ticked)
        return min(max(share, 0), 1), " ".join(each[2] for each in ticked)
    for at, (credit, text, feedback) in enumerate(alternatives if answer else ()):
        if kind == "NUMERICAL":
            value, margin = map(float, text.split(":"))
            is_match = value - (margin + 1e-14) <= float(answer) <= value + (margin + 1e-14)
        else:
            is_match = answer.lower() == text.lower() if kind == "SHORTANSWER" else answer == [at]
        if is_match:
            return credit, feedback
    return 0, ""


def moodle_question(element, category):
    text = element.findtext("questiontext/text")
    gaps = [
        (int(weight), kind, list(cloze_alternatives(body))) for weight, kind, body in CLOZE_GAP.findall(text)
    ]
    assert gaps and all(weight > 0 and any(each[0] == 1 for each in found) for weight, _, found in gaps)
    total = sum(weight for weight, *_ in gaps)
    assert total < 100_000
    figures = {}
    for area in ("questiontext", "generalfeedback"):
        held = {each.get("name"): base64.b64decode(each.text) for each in element.findall(f"{area}/file")}
        assert set(re.findall(r'src="@@PLUGINFILE@@/([^"]*)"', element.findtext(f"{area}/text"))) == set(held)
        figures |= held

    def marks(answers):
        return [cloze_mark(*gap[1:], answer) for gap, answer in zip(gaps, answers, strict=True)]

    return Question(
        element.findtext("name/text"),
        category,
        CLOZE_GAP.sub(BOX, text),
        [[readable(each[1]) for each in found] if "MULTI" in kind else [] for _, kind, found in gaps],
        lambda answers: sum(gap[0] * share for gap, (share, _) in zip(gaps, marks(answers))) / total,
        element.findtext("generalfeedback/text"),
        figures,
        lambda answers: [readable(feedback) for _, feedback in marks(answers)],
    )


def moodle_category(path):
    """The names as Moodle shows them."""
    return [readable(name.replace("//", "/")) for name in re.split(r"(?<!/)/(?!/)", path)]


def read_moodle(path):
    questions, category = [], None
    for element in ElementTree.parse(path).getroot():
        if element.get("type") == "category":
            category = " > ".join(moodle_category(element.findtext("category/text"))[1:])
        elif element.get("type") == "cloze":
            questions.append(moodle_question(element, category))
    return questions


# Canvas Classic Quizzes


def four_decimals(text):
    return Decimal(text).quantize(Decimal("0.0001"), ROUND_HALF_UP)


def canvas_score(item, kind, answers):
    scoring = [each for each in item.iter("respcondition") if each.find("setvar") is not None]
    if kind == "numerical_question":
        # Every condition that names a value gives full marks, whatever score it sets.
        ranges = [
            (each.findtext(".//vargte"), each.findtext(".//varlte"))
            for each in item.iter("respcondition")
            if each.find(".//vargte") is not None
        ]
        return any(
            four_decimals(low) <= four_decimals(answers[0]) <= four_decimals(high) for low, high in ranges
        )
    if kind == "short_answer_question":
        return answers[0].lower() in [each.text.lower() for each in scoring[0].iter("varequal")]
    labels = [list(each.iter("response_label")) for each in item.iter("response_lid")]
    if kind == "fill_in_multiple_blanks_question":
        accepted = [[each.findtext(".//mattext").lower() for each in blank] for blank in labels]
        return sum(answer.lower() in each for answer, each in zip(answers, accepted, strict=True)) / len(
            labels
        )
    chosen = [{box[at].get("ident") for at in answer} for box, answer in zip(labels, answers, strict=True)]
    if kind == "multiple_answers_question":
        right = {each.text for each in scoring[0].findall("conditionvar/and/varequal")}
        return max(0, len(chosen[0] & right) - len(chosen[0] - right)) / len(right)
    return sum({each.findtext(".//varequal")} == box for each, box in zip(scoring, chosen)) / len(chosen)


def canvas_question(item, group, files):
    kind, page = item.findtext(".//fieldentry"), item.findtext("presentation/material/mattext")
    assert len(page) <= 16_384
    solution = item.findtext("itemfeedback[@ident='general_fb']//mattext")
    sources = re.findall(r'src="%24IMS-CC-FILEBASE%24/([^"]*)"', page)
    assert len(sources) == (page + solution).count("<img")
    blanks = [
        each.findtext("material/mattext") for each in item.findall("presentation/response_lid[material]")
    ]
    assert all(page.count(f"[{blank}]") == 1 for blank in blanks)
    for blank in blanks:
        page = page.replace(f"[{blank}]", BOX)
    options = [
        [] if "blanks" in kind else [readable(each.text) for each in box.findall("render_choice//mattext")]
        for box in item.iter("response_lid")
    ]
    return Question(
        item.get("title"),
        group,
        page if blanks else page + BOX,
        options or [[]],
        lambda answers: float(canvas_score(item, kind, answers)),
        solution,
        {source: files[source] for source in sources},
    )


def canvas_documents(path):
    """The quiz, its settings and all the files."""
    files, manifest = unzipped(path)
    quiz, settings = (
        parsed(files[each.find("file").get("href")]) for each in manifest.findall(".//resource")[:2]
    )
    return quiz, settings, files


def read_canvas(path):
    quiz, _settings, files = canvas_documents(path)
    return [
        canvas_question(item, group.get("title"), files)
        for group in quiz.findall("assessment/section/section")
        for item in group.findall("item")
    ]


# QTI 2.1


class ResponseProcessing:
    """The rules and operators that the items use, as the specification defines them. NULL is None."""

    def __init__(self, item, responses):
        self.declared = {each.get("identifier"): each for each in item.iter("responseDeclaration")}
        self.values = dict(responses)
        self.run(item.find("responseProcessing"))

    def run(self, rules):
        for rule in rules:
            if rule.tag == "setOutcomeValue":
                self.values[rule.get("identifier")] = self.value(rule[0])
            else:
                [[condition, *inner]] = rule
                if self.value(condition):
                    self.run(inner)

    def value(self, node):
        operands, name = [self.value(each) for each in node], node.get("identifier")
        if node.tag == "isNull":
            return operands[0] is None
        if None in operands:
            return None
        match node.tag:
            case "baseValue":
                return float(node.text) if node.get("baseType") == "float" else node.text
            case "variable":
                return self.values[name]
            case "correct":
                return float(self.declared[name].findtext("correctResponse/value"))
            case "equal":
                below, above = map(float, node.get("tolerance").split())
                return operands[0] - below <= operands[1] <= operands[0] + above
            case "mapResponse":
                mapping = self.declared[name].find("mapping")
                points = {each.get("mapKey").lower(): each.get("mappedValue") for each in mapping}
                return sum(
                    float(points.get(each.lower(), mapping.get("defaultValue"))) for each in self.values[name]
                )
            case "roundTo":
                return round(operands[0], int(node.get("figures")))
        return {"sum": lambda *each: sum(each), "not": lambda a: not a, "gt": float.__gt__}[node.tag](
            *operands
        )


def qti_question(ident, group, files):
    item = parsed(files[ident])
    boxes = [each for each in item.iter() if each.get("responseIdentifier")]
    types = {each.get("identifier"): each.get("baseType") for each in item.iter("responseDeclaration")}
    assert [box.get("responseIdentifier") for box in boxes] == list(types)
    most = float(item.findtext("outcomeDeclaration[@identifier='MAXSCORE']/defaultValue/value"))

    def response(box, answer):
        if not answer:
            return None
        if types[box.get("responseIdentifier")] == "float":
            return float(answer)
        return [answer] if isinstance(answer, str) else [box[at].get("identifier") for at in answer]

    def score(answers):
        responses = {
            name: response(box, answer) for name, box, answer in zip(types, boxes, answers, strict=True)
        }
        return ResponseProcessing(item, responses).values["SCORE"] / most

    body = ElementTree.tostring(item.find("itemBody"), encoding="unicode")
    return Question(
        ident,
        group,
        re.sub(r"<textEntryInteraction[^>]*/>|<(\w+Interaction) .*?</\1>", BOX, body, flags=re.DOTALL),
        [[" ".join("".join(each.itertext()).split()) for each in box] for box in boxes],
        score,
        ElementTree.tostring(item.find("modalFeedback"), encoding="unicode"),
        {each.get("src"): files[each.get("src")] for each in item.iter("img")},
    )


def read_qti21(path):
    files, _manifest = unzipped(path)
    return [
        qti_question(reference.get("href"), section.get("title"), files)
        for section in parsed(files["test.xml"]).iter("assessmentSection")
        for reference in section.findall("assessmentItemRef")
    ]


READERS = {"moodle": read_moodle, "canvas": read_canvas, "qti21": read_qti21}
