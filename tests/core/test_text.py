import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.core.text import NotTextError, decode_text

FRENCH = "Le café coûte 3 € à Noël, c’est très cher.\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        (FRENCH, "utf-8"),
        (FRENCH, "utf-8-sig"),
        (FRENCH, "utf-16"),
        (FRENCH, "cp1252"),
        ("café", "cp1252"),
        ("It costs £5", "cp1252"),
        ("name\nJosé\nZoë\nSøren\nMüller\nFrançois\nMuñoz\n", "cp1252"),
        ("date,shop,amount\n2027-01-05,Café Nero,£4.50\n", "cp1252"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy", "cp1250"),
        ("<meta charset=iso-8859-2><p>żółw", "iso-8859-2"),
        ("<meta charset=iso-8859-1><p>3 €", "cp1252"),
        ("Привет! Встреча завтра в десять часов утра, не опаздывай.", "cp1251"),
        ("明日の会議は午前十時からです。遅れないようにしてください。", "cp932"),
    ],
)
def test_text_is_read_as_it_was_saved(text, encoding):
    assert decode_text(text.encode(encoding)).text == text


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.4\n1 0 obj", bytes(range(256)), bytes(64)]
)
def test_binary_is_refused_by_name(data):
    with pytest.raises(NotTextError, match=r"x\.bin isn't a text file"):
        decode_text(data, "x.bin")


def test_bytes_that_are_not_what_they_declare_are_reported_unless_only_read():
    page = "<meta charset=utf-8>crème brûlée\n".encode() + b"caf\xe9\n"
    with pytest.raises(NotTextError, match="line 2"):
        decode_text(page)
    assert decode_text(page, exact=False).text.endswith("brûlée\ncaf\ufffd\n")


def test_a_mark_outranks_a_headers_charset_and_that_outranks_a_tag():
    text = "<meta charset=koi8-r>żółw"
    assert decode_text(text.encode("iso-8859-2"), declared="latin2").text == text
    assert decode_text(text.encode("utf-8-sig"), declared="latin2").text == text
    assert decode_text("żółw".encode(), declared="nonsense").text == "żółw"


def test_what_is_added_to_plain_ascii_is_utf8_unless_a_page_says_otherwise():
    assert decode_text(b"tea").encode("£") == "£".encode()
    assert decode_text(b"<meta charset=latin1>").encode("£") == b"\xa3"


def test_a_character_the_encoding_lacks_is_named():
    with pytest.raises(PocketdeskError, match="cannot hold '☕'"):
        decode_text(b"caf\xe9").encode("café ☕")


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.text("Café £5\r\n\t", max_size=40),
)
def test_text_is_written_back_byte_for_byte(encoding, text):
    decoded = decode_text(data := text.encode(encoding))
    assert decoded.encode(decoded.text) == data
    assert decoded.encode(f"{decoded.text}!") == f"{text}!".encode(encoding)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_BE]), st.binary(max_size=40))
def test_odd_bytes_are_refused_or_written_back_as_they_were(mark, body):
    try:
        decoded = decode_text(mark + body, "x.bin")
    except NotTextError as error:
        assert str(error).startswith("x.bin ")
    else:
        assert decoded.encode(decoded.text) == mark + body
