from pathlib import Path

import pytest

from stepmark import api
from stepmark.course.assignments.assignment_file import read_assignment
from stepmark.support.errors import InputError
from stepmark.support.text_files import decode

TEXTS = {"cp1252": "Zoë × 2 – 0,5", "cp1253": "Μαρία", "cp1250": "Żółć"}


@pytest.mark.parametrize("code_page", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", None])
def test_unicode_and_the_code_page_give_the_same_text(code_page, encoding):
    assert decode(TEXTS[code_page].encode(encoding or code_page), code_page)[0] == TEXTS[code_page]


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_is_empty_text(data, capsys):
    assert decode(data, "cp1252")[0] == ""
    assert not capsys.readouterr().err


@pytest.mark.parametrize("data", [b"a\0b\0", b"caf\xe9 \xd2 au lait", b"\x81\xff"])
def test_bytes_that_fit_neither_are_refused_and_not_guessed_at(data):
    with pytest.raises(InputError, match="not a text file"):
        decode(data, "cp1253")


@pytest.mark.parametrize(("language", "code_page"), [("en", "cp1252"), ("el", "cp1253"), ("pl", "cp1250")])
def test_an_assignment_is_read_in_the_code_page_of_its_own_language(tmp_path, language, code_page):
    text = f"title = '{TEXTS[code_page]}'\r\nlanguage = '{language}'\r\n[[exercise]]\r\nid = 'vectors'\r\n"
    (tmp_path / "week.toml").write_bytes(text.encode(code_page))
    assert read_assignment(tmp_path / "week.toml").title == TEXTS[code_page]


def test_files_that_state_no_language_are_refused_and_not_garbled(course):
    Path("term.toml").write_bytes("title = 'Εξάμηνο'".encode("cp1253"))
    with pytest.raises(InputError, match=r"term\.toml.*UTF-8"):
        api.gradebook("term.toml", "csv", "term.csv")
    Path("questions").mkdir()
    Path("questions/own.toml").write_bytes("[[question]]\ntext = 'Ερώτηση'".encode("cp1253"))
    with pytest.raises(InputError, match=r"own\.toml.*UTF-8"):
        api.solve("concept-quiz", seed=1)


@pytest.mark.parametrize("encoding", ["cp1253", "utf-16"])
def test_a_template_in_another_encoding_is_refused_with_the_cure(course, encoding):
    Path("own.jinja").write_bytes("Υπογραφή".encode(encoding))
    Path("week.toml").write_text("template = 'own.jinja'\n[[exercise]]\nid = 'vectors'")
    with pytest.raises(InputError, match=r"own\.jinja: a template must be saved in UTF-8"):
        api.generate("week.toml", "roster.csv", "release")
