import pytest

from bot.language.tongue import reading
from bot.routing.mending import mended
from bot.routing.tagger import WORD


@pytest.mark.parametrize(
    ("language", "message", "marks", "field", "whole"),
    [
        ("es", "dime noventa entre tres", ". sum . sum", "sum", "noventa entre tres"),
        ("it", "calcola ventisei per due", ". . sum sum", "sum", "ventisei per due"),
        ("fr", "un minuteur de 4 minutes", "length . . length length", "length", "4 minutes"),
        ("de", "notiz Filter Größe vier", ". text . text", "text", "Filter Größe vier"),
        ("es", "avísame mañana barnizar puerta", ". when . about", "about", "barnizar puerta"),
        ("es", "mañana avísame a las 5", "when . when when when", "when", "mañana a las 5"),
        ("es", "pon pan y luego té", ". items . . items", "items", "pan té"),
        ("fr", "quelle heure à Tbilissi", ". . . .", "place", "Tbilissi"),
    ],
)
def test_a_field_gets_its_own_words_and_no_others(language, message, marks, field, whole):
    words, marks = [*WORD.finditer(message)], [each.strip(".") for each in marks.split()]
    with reading(language):
        marks = mended(message, [word.span() for word in words], marks, {field, *marks})
    assert [w[0] for w, each in zip(words, marks, strict=True) if each == field] == whole.split()
