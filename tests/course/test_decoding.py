import pytest

from stepmark.exercises.errors import InputError
from stepmark.exercises.textfiles import decode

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
