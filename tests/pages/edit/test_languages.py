"""Edits in other languages, from their marks on. No tagger is needed."""

import random
import re
from datetime import date
from itertools import groupby

import pytest

from bot.core.translation import LANGUAGES
from bot.language.tongue import reading
from bot.pages.browser import Browser
from bot.pages.edit import english
from bot.pages.edit.editor import Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.requests import EDITS, Edit
from bot.pages.edit.stated import kind_called
from bot.pages.edit.styles import read_style
from bot.pages.hours import hours_in
from bot.pages.lexicon import says
from bot.routing.train.examples import Examples

TYPES = {each.kind(): each for each in EDITS}
CODES = sorted(path.parent.name for path in LANGUAGES.glob("*/edits.txt"))
PAGE = """<!doctype html><html lang="es"><head><title>Casa Sol</title>
<style>h1 { font-size: 40px; } .btn { background: #1d4ed8; color: #fff; }</style></head><body>
<header><h1>Casa Sol</h1><p>Comida casera</p><a class="btn" href="#">Reservar una mesa</a>
<a class="btn" href="#">Ver fotos</a></header>
<section><h2>Nuestra carta</h2><ul><li>Menú del día <b>12,50 €</b></li>
<li>Tarta de queso <b>4,50 €</b></li><li>Café <b>1,50 €</b></li></ul></section>
<section><h2>Horario</h2><p>Lunes a viernes de 9:00 a 17:00</p></section>
<section><h2>Opiniones</h2><p>Volveremos seguro. Fiesta el 14 de marzo.</p></section>
<footer><p>Teléfono: 912 345 678</p></footer></body></html>"""


class Own(Examples):
    def __init__(self, code):
        self._folder = LANGUAGES / code
        super().__init__(random.Random(0))

    def _sources(self):
        return [self._folder / "edits.txt"], [self._folder / "edit_slots.toml"]

    def marked(self):
        """Each line's kind, words and marks, in many fillings."""
        lines = [(kind, line) for kind in self.lines for line in self.lines[kind]]
        lines += [("remark", f"{{{slot}}}") for slot in ("opener", "closer", "joint", "aside")]
        for kind, line in lines * 25:
            for piece in self.filled(kind, line):
                marks = {}
                for field, run in groupby(piece.words, key=lambda word: word[1]):
                    marks.setdefault(field, []).append(spaced(word for word, _ in run))
                yield piece.kind, spaced(word for word, _ in piece.words), marks


def spaced(words):
    return re.sub(r"(?<=#) | (?=[-%])|(?<=-) ", "", " ".join(words))


def faults_of(kind, words, marks):
    if (edit := TYPES[kind].read(words, marks, date.min)) is None:
        yield f"unread: {marks}"
        return
    yield from (f"no such field: {n}" for n in marks.keys() - {"", *TYPES[kind].parsers()})
    if "style" in marks and ((style := read_style(edit.style)).rest or not style.wishes):
        yield f"style: {marks['style']} gave {edit.style!r}"
    if "scope" in marks and not edit.scope:
        yield f"scope: {marks['scope']}"
    if "fact" in marks:
        fact = english.whole(edit.fact, english.FACT) or ""
        if not (kind_called(fact) or re.search("hours|year", fact)):
            yield f"fact: {edit.fact} gave {fact!r}"
        if "hours" in fact and not hours_in(edit.new):
            yield f"hours: {edit.new}"
    if kind == "reprice_all" and says("dearer", edit.gist) == says("cheaper", edit.gist):
        yield f"neither up nor down: {edit.gist}"
    if kind == "translate_part" and not english.language(edit.new):
        yield f"language: {edit.new}"
    if kind == "repeat_edit" and not edit.part and not english.whole(words, english.VERBS):
        yield f"follow-up: {words}"


@pytest.mark.parametrize("code", CODES)
def test_the_marks_of_a_languages_examples_are_read(code):
    examples = Own(code)
    with reading(code):
        marked = list(examples.marked())
        assert sorted({fault for each in marked for fault in faults_of(*each)}) == []
        parts = [
            marks["part"][0] for kind, _, marks in marked if kind == "restyle" and "part" in marks
        ]
        # The others hold a page's own words.
        assert sum(bool(english.whole(part, english.PART)) for part in parts) > 0.7 * len(parts)
    assert set(examples.kinds) == TYPES.keys()


@pytest.fixture
def edit(writer):
    async def from_marks(kind, line):
        """The line is written as an example is."""
        marks, words = {}, re.sub(r"\[\w+: |\]", "", line)
        for field, text in re.findall(r"\[(\w+): ([^\]]*)\]", line):
            marks.setdefault(field, []).append(text)
        with reading("es"):
            read = TYPES[kind].read(words, marks, date.min) or Edit(words=words)
            return (await Editor(Browser(None), writer).edit(PAGE, [read])).html

    return from_marks


@pytest.mark.parametrize(
    ("kind", "line", "expected"),
    [
        ("restyle", "pon [part: el título] [style: un poco más grande]", "font-size: 45px"),
        ("restyle", "[part: los botones] [style: en verde oscuro]", "background: #14532d"),
        ("restyle", "[part: el botón Reservar una mesa] [style: en #7a1230]", "reservar-una"),
        ("restyle", "[part: el título] es [style: demasiado grande]", "font-size: 32px"),
        ("restyle", "[style: quita la negrita] del [part: título]", "font-weight: 400"),
        ("set_words", "cambia [part: el título] a [new: Casa Azul]", "<h1>Casa Azul</h1>"),
        ("set_words", "cambia [old: Comida casera] por [new: Más grande]", "<p>Más grande</p>"),
        ("set_words", "[part: el menú del día] cuesta [new: 13,90 €]", "día <b>13,90 €"),
        ("set_words", "[part: el café] a [new: 2]", "Café <b>2 €"),
        ("set_words", "el [fact: teléfono] es [new: 600 111 222]", "600 111 222"),
        ("set_words", "[fact: abrimos] [new: los sábados de 10 a 14]", "10:00–14:00"),
        ("set_words", "la [fact: fecha] es el [new: 21 de marzo]", "el 21 de marzo."),
        ("reprice_all", "sube los precios [new: 0,50 €]", "<b>13,00 €"),
        ("add_part", "añade [new: flan] a [price: 3,50 €]", "<li>Flan <b>3,50 €"),
        ("add_part", "añade [part: un separador] [place: debajo] del [anchor: título]", "<hr>"),
        ("remove_part", "quita [part: la sección de opiniones]", "!Volveremos"),
        ("remove_part", "quita [part: la tarta de queso]", "!4,50"),
        ("remove_part", "quita [part: el segundo botón]", "!Ver fotos"),
        (
            "move_part",
            "pon [part: el café] [place: al principio]",
            "<ul><li>Café",
        ),
    ],
)
async def test_marked_words_change_the_page(edit, ollama, kind, line, expected):
    html = await edit(kind, line)
    assert expected[1:] not in html if expected[0] == "!" else expected in html
    assert "Reservar una mesa" in html
    assert ollama.requests == []


@pytest.mark.parametrize(
    ("kind", "line", "why"),
    [
        ("restyle", "pon [part: el título] [style: apenas azul]", "didn't follow"),
        ("restyle", "pon [part: el título] [style: azul] en [screen: la tele]", "didn't follow"),
        ("move_part", "pon [part: el café] [place: lejos] del [anchor: título]", "didn't follow"),
        ("set_words", "el [fact: fax] es [new: 600 111 222]", "didn't follow"),
        ("remove_part", "quita [part: la barra lateral]", "find “la barra lateral”"),
        ("remove_part", "quita [part: el botón viejo]", "find “el botón viejo”"),
    ],
)
async def test_an_unknown_word_is_not_dropped(edit, kind, line, why):
    with pytest.raises(EditError, match=why):
        await edit(kind, line)


async def test_the_model_is_asked_for_the_pages_language(edit, ollama):
    ollama.says("Sabor de hogar")
    assert "Sabor de hogar" in await edit("reword_part", "mejora [part: el eslogan]")
    assert "Write in Spanish" in str(ollama.requests[-1])
