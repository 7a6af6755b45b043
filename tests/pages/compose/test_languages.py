"""Pages in other languages. A catalog that marks every message shows what was left out of it."""

import re
from gettext import NullTranslations

import pytest

from bot.core import translation
from bot.core.translation import LANGUAGES, speaking
from bot.language.gloss import glossed
from bot.language.tongue import reading, words_of
from bot.pages import wishes
from bot.pages.compose import answers, language
from bot.pages.compose.language import PHRASES, language_asked, language_of
from bot.pages.compose.library import any_of, table
from bot.pages.compose.opening import kind_of
from bot.pages.compose.page import compose, new_section
from bot.pages.compose.plan import plan_page
from bot.pages.compose.request import read_request
from bot.pages.compose.section import design_named, designs
from bot.pages.freeform import faults, source
from bot.pages.head import labelled
from bot.pages.readiness import warnings
from bot.pages.site.build import plan_site
from bot.pages.source import Source
from storage.drafts import Page

WITH_TABLES = sorted(path.parts[-3] for path in LANGUAGES.glob("*/words/pages.toml"))
PROSE = "Amasamos cada mañana con harina local, mucho antes de que despierte el barrio."


class Marking(NullTranslations):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def gettext(self, message):
        return message if self.code == "en" else f"‹{self.code} {message}›"

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture(autouse=True)
def catalogs(monkeypatch):
    for module in (translation, language):
        monkeypatch.setattr(module, "languages", lambda: ("en", "de", "es"))
    monkeypatch.setattr(translation, "_catalog", Marking)


@pytest.fixture
def spanish():
    with reading("es"):
        yield


def copy(request):
    ask = request["messages"][-1]["content"]
    if "headline" in ask:
        return "«Recién salido del horno cada día»"
    if ask.startswith(("List", "Describe", "Give")):
        return "1. Hogaza - Corteza gruesa\n2. Rosca - Dulce, con anís\n3. Torta - Fina y crujiente"
    return PROSE


@pytest.mark.parametrize("code", WITH_TABLES)
def test_a_language_has_words_for_what_is_commonly_asked(code):
    with reading(code):
        glossed("x", "page"), glossed("x", "version"), glossed("x", "page_plain")
        for name in words_of(code)["phrases"]["compose"]:
            assert not re.compile(PHRASES.source(name)).groups, name
            assert not PHRASES.whole(name, ""), name
    said = [english.lower() for english in words_of(code)["page"].values()]
    sections = {design.name for design in map(design_named, said) if design}
    assert sections >= {"menu", "pricing", "hours", "contact", "faq", "gallery", "reviews"}
    assert {kind_of(each).name for each in said} >= {"invitation", "cv", "recipe", "event"}
    for name, theme in table("themes").items():
        assert any_of(theme["words"]).search(" ".join(said)), name
    ways = " ".join(words_of(code)["version"].values())
    assert all(way in ways for way in ("UNDO", "REDO", "ORIGINAL", "VERSIONS", "TIMES", "ASK"))


@pytest.mark.parametrize(
    ("asked", "kind", "title", "theme"),
    [
        ("hazme una página para mi panadería Sol", "business", "Sol", "warm"),
        ("crea una web elegante para mi peluquería Rosa en Sevilla", "business", "Rosa", "elegant"),
        ("hazme una pagina para mi fontaneria en verde", "business", "Fontaneria", "garden"),
        ("una web para mi bar La buena vida con carta", "business", "La buena vida", "noir"),
        ("página para Sol, una panadería en Madrid", "business", "Sol", "warm"),
        ("invitación para la boda de Ana y Luis", "invitation", "Boda de Ana y Luis", "elegant"),
        ("necesito un currículum para Marta Ruiz, diseñadora", "cv", "Marta Ruiz", "paper"),
        ("hazme una página con la receta de gazpacho", "recipe", "Gazpacho", "warm"),
        ("una página sobre las abejas", "article", "Las abejas", "paper"),
    ],
)
def test_the_opening_is_read(spanish, asked, kind, title, theme):
    brief = read_request(asked)
    plan = plan_page(brief)
    assert (brief.kind.name, plan.title, plan.theme) == (kind, title, theme)
    assert not brief.unused and not brief.notes


def test_details_are_kept_as_typed_and_refusals_are_reported(spanish):
    brief = read_request(
        "quiero una web para mi cafetería llamada La Taza con menú: café con leche 1,50 € y zumo a "
        "3 euros. Abrimos sábados de 9 a 14, cerrado el día 1. Teléfono 612 345 678, estamos en "
        "calle Mayor 12, Madrid. Hacemos envíos, no quiero fotos, que no sea oscura"
    )
    plan = plan_page(brief)
    rows = {s.design.name: [(i.title, i.label or i.aside) for i in s.items] for s in plan.sections}
    assert rows == {
        "about": [],
        "details": [("Hacemos envíos", "")],
        "menu": [("Café con leche", "1,50 €"), ("Zumo", "3 euros")],
        "hours": [("Saturday", "9am–2pm"), ("Cerrado el día 1", "")],
        "contact": [("612 345 678", "Phone"), ("calle Mayor 12, Madrid", "Where")],
    }
    assert (plan.theme, brief.unused) == ("warm", ["no quiero fotos", "que no sea oscura"])


@pytest.mark.parametrize(
    "asked",
    [
        "una página para mi panadería Sol",
        "una web para mi bar con precios, equipo, opiniones, horario, mapa, reservas y formulario",
        "una invitación para mi boda con programa y entradas",
        "un currículum para Marta Ruiz",
        "una página para mi gato perdido, whatsapp +34 612 345 678",
    ],
)
async def test_no_word_on_the_page_is_left_in_english(spanish, writer, ollama, asked):
    ollama.default = copy
    progress = []
    made = await compose(writer, asked, progress.append)
    page = Source(made.html)
    shown = page.text(page.body)
    while "‹" in shown:
        shown = re.sub("‹es [^‹›]*›", " ", shown)
    given = f"{asked} {PROSE} " + " ".join(copy(each) for each in ollama.requests)
    assert set(re.findall(r"[^\W\d]+", shown.lower())) <= {
        *re.findall(r"\w+", given.lower()),
        *("hello", "example", "com"),
    }
    assert language_of(made.html) == "es" and PROSE in made.html
    assert all(line.startswith("Writing") for line in progress)
    assert "‹" not in "".join(made.to_fill_in)
    asks = [each["messages"][-1]["content"] for each in ollama.requests]
    assert all("in Spanish" in ask and "Start with" not in ask for ask in asks)


async def test_an_english_page_stays_english_in_a_spanish_chat(writer):
    with speaking("es"):
        made = await compose(writer, "a page for my bakery Crumb with hours", lambda _: None)
    assert "‹" not in made.html and language_of(made.html) == "en"
    assert "‹es opening hours›" in made.to_fill_in


async def test_translated_labels_and_samples_are_found_again(spanish, writer, ollama):
    ollama.default = copy
    made = await compose(writer, "invitación para mi boda en Finca Olivos", lambda _: None)
    page = Source(made.html)
    assert "Finca Olivos" in page.text(*labelled(page, "Where"))
    assert "Sample" in "".join(warnings(Page(made.html.encode()), online=False))


async def test_a_later_section_is_in_the_pages_language(writer, ollama):
    ollama.default = copy
    made = await new_section(writer, "add a gallery", "Sol - panadería", language="es")
    assert (made.heading, made.to_fill_in) == ("‹es Gallery›", ["pictures"])
    assert "in Spanish" in ollama.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("tongue", "asked", "code"),
    [
        ("en", "a page in German for my bakery", "de"),
        ("en", "a page for my bakery. Write it in spanish", "es"),
        ("en", "a page for my lessons in German", "en"),
        ("en", "a page for my bar in Germany", "en"),
        ("en", "a cv page for Ann. I am fluent in German", "en"),
        ("es", "una página en inglés para mi bar", "en"),
        ("es", "una página para mis clases en alemán", "es"),
    ],
)
def test_a_request_may_name_the_language(tongue, asked, code):
    with reading(tongue):
        assert language_asked(asked)[0] == code


@pytest.mark.parametrize(
    ("said", "is_kept"),
    [
        ("Pan con nueces, con pasas o con miel.", True),
        ("Estamos en Sevilla desde 1990.", True),
        ("Cada barra cuesta 1,20 €.", False),
        ("Todo por solo veinte pesos.", False),
        ("Llevamos décadas amasando.", False),
        ("Abrimos los domingos.", False),
        ("Tenemos 30 variedades.", False),
        ("We bake the best bread.", False),
    ],
)
def test_the_models_words_are_checked_in_the_pages_language(spanish, said, is_kept):
    known = answers.Known("una página para mi panadería en Sevilla, desde 1990")
    assert (known.allows(said) and not known.babbles(said)) == is_kept


def test_apps_given_text_and_sites_are_told_apart(spanish):
    assert wishes.is_free_form("hola, hazme una calculadora de propinas")
    assert not wishes.is_free_form("hazme una página para mi tienda de juegos")
    assert wishes.given_text("convierte esto en una página: Hola, Ana") == "Hola, Ana"
    assert wishes.given_text("hazme una página para mi bar: tapas") is None
    assert wishes.is_about_the_draft("añade una página de galería y otra de precios")
    assert len(plan_site("haz un sitio de 4 páginas para mi panadería Sol").pages) == 3
    named = plan_site("una web para mi bar con 3 páginas: inicio, carta y contacto").pages
    assert [each.design for each in named] == [designs()["menu"], designs()["contact"]]


@pytest.mark.parametrize("start", ['<html lang="en" dir="ltr">', "<HTML>", "<!doctype html>"])
def test_a_free_form_page_is_marked(start):
    html = source.marked_as(f"{start}<h1>Hola</h1>", "es")
    assert language_of(html) == "es" and html.count("lang=") == 1


def test_a_stored_fault_is_shown_in_the_chats_language():
    with speaking("es"):
        said = faults.in_words(faults.FAILS.format(detail="f() is {x}") + " Later.")
    assert said == "‹es its script fails (f() is {x}).› Later."


@pytest.mark.parametrize(
    ("is_small", "second", "text"),
    [(False, "Color y brillo", "A tijera"), (False, "Cut and dye", ""), (True, "Hair dye", "")],
)
def test_a_list_that_may_be_described_in_english_keeps_its_names(spanish, is_small, second, text):
    known = answers.Known("mi peluquería", is_small=is_small)
    found = answers.items(f"1. Corte - A tijera\n2. Tinte - {second}", False, "cards", known)
    assert [each.title for each in found] == ["Corte", "Tinte"] and found[0].text == text
