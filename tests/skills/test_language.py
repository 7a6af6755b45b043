"""Which language a chat is answered in. The catalogs here only bracket the English."""

import json
import re
from types import SimpleNamespace

import pytest
from babel.messages.pofile import write_po

from bot.core import translation
from bot.core.translation import CATALOG, speaking, spoken
from bot.language import catalogs
from bot.language.tongue import reading, tongue
from bot.media import answers, speech
from bot.media.apart import run_apart
from bot.skills.language import follow

BRACKETS = {"es": "⟦⟧", "de": "⟪⟫"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, template = tmp_path_factory.mktemp("languages"), catalogs.extracted()
    for code, (start, end) in BRACKETS.items():
        catalogs.update(path := folder / code / CATALOG, template)
        catalog = catalogs.read(path)
        for message in (each for each in catalog if each.id):
            forms = tuple(start + form + end for form in catalogs.forms_of(message.id))
            message.string = forms if message.pluralizable else forms[0]
        with path.open("wb") as file:
            write_po(file, catalog, width=0)
    return folder


@pytest.fixture(autouse=True)
def bracketed(folder, monkeypatch):
    monkeypatch.setattr(translation, "LANGUAGES", folder)
    caches = translation.languages, translation._catalog
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


@pytest.fixture
def ana(desk, ann):
    """The owner, with her app in Spanish."""
    return desk.person(ann.id, "Ana", language_code="es-MX")


def outside_brackets(seen):
    text = "\n".join([seen.text, *seen.buttons])
    while (less := re.sub("⟦[^⟦⟧]*⟧", "", text)) != text:
        text = less
    return set(re.findall(r"(?<![/\w])[A-Za-z]{2,}", text))


async def language_at(talker):
    return {"⟦": "es", "⟪": "de"}.get((await talker.say("/stop")).text[0], "en")


async def menu(desk, key):
    await desk.api.until(lambda: key in desk.api.commands)
    return desk.api.commands[key][0]["description"]


async def test_the_app_then_what_is_written_then_the_command_decides(desk, ana):
    assert await language_at(ana) == "es"
    async with desk.session() as db:
        await follow(db, ana.id, "de")
    assert await language_at(ana) == "de"

    assert "Language: English. I keep to it" in (await ana.say("/language inglés")).text
    async with desk.session() as db:
        await follow(db, ana.id, "de")
    await ana.say("/new")
    await desk.restart()
    assert await language_at(ana) == "en"

    assert (await ana.say("/language")).buttons == ["English", "Deutsch", "Español", "Automatic"]
    assert (await ana.tap("Automatic")).text.startswith("⟦Language: Español, for now.")


async def test_an_unknown_language_changes_nothing(desk):
    aiko = await desk.member(7, "Aiko", language_code="ja")
    assert "I don't speak “Japanese”" in (await aiko.say("/language Japanese")).text
    assert (await aiko.forge("language:ja")).toast == "That button no longer works."
    assert await language_at(aiko) == "en"


async def test_a_stranger_is_refused_in_the_language_of_their_app(desk):
    seen = await desk.person(8, "Kurt", language_code="de").say("hallo")
    assert seen.text.startswith("⟪Sorry, this is a private bot.")


async def test_a_group_has_its_own_which_only_the_owner_fixes(desk, ana):
    kurt = desk.person(8, "Kurt", language_code="de")
    group = await desk.group("Club", ana, kurt, privacy=False)
    assert [await language_at(each.at(group)) for each in (ana, kurt)] == ["es", "de"]
    assert "for my owner alone" in (await kurt.at(group).say("/language es")).text

    await ana.at(group).say("/language DE")
    upgraded = ana.raw.at(group).upgrade()
    assert [await language_at(each) for each in (ana.at(upgraded), ana)] == ["de", "es"]
    assert await menu(desk, upgraded.id) == "⟪What I can do⟫"


async def test_what_goes_to_a_group_is_in_its_language(desk, ana):
    group = await desk.group("Club", ana)
    await ana.at(group).say("/language de")
    await ana.say("/language es")
    await ana.say("/note the key is under the mat")
    seen = await ana.say("send note 1 to Club")
    assert group.visible[-1].text.startswith("⟪Ana sent a note.⟫")
    assert seen.text == "⟦Sent the note to Club.⟧"


async def test_menus_follow_and_forgetting_forgets(desk, ana):
    await ana.say("/language de")
    assert await menu(desk, ("default", "es")) == "⟦What I can do⟧"
    assert await menu(desk, ana.id) == "⟪What I can do⟫"
    assert await menu(desk, "default") == "What I can do"
    exported = json.loads((await ana.say("/export")).document.data)
    assert exported["languages"][0]["fixed"] == "de"

    await desk.restart()
    await ana.say("/forget")
    await ana.tap("⟪Yes, delete everything⟫")
    await desk.api.until(lambda: ana.id not in desk.api.commands)
    assert await language_at(ana) == "es"


async def test_an_approval_and_its_timer_show_no_english(desk, ana):
    await ana.say("/language es")
    assert outside_brackets(await ana.say("run `echo 42`")) == {"echo"}
    assert outside_brackets(await ana.tap("⟦✅ Approve⟧")) == {"echo"}
    for command in ("/why", "/permissions", "/status"):
        assert outside_brackets(await ana.say(command)) == set()
    assert outside_brackets(await ana.say("/audit")) == {"echo"}

    await ana.say("run `echo 43`")
    async with desk.watching(ana.chat) as expired:
        await desk.advance(days=1)
    assert expired.text.startswith("⟦⌛ Expired.")


async def test_another_process_inherits_the_language_even_when_warm():
    for language in ("de", "en"):
        with reading(language):
            assert await run_apart(tongue, what="that", warm=True) == language


def test_the_model_is_asked_for_the_language_only_if_it_is_not_english():
    english = str(answers._prompt("text", "Question: why?"))
    with speaking("es"):
        assert "Answer in Spanish." in str(answers._prompt("text", "Question: why?"))
    assert "Answer in" not in english


@pytest.mark.parametrize(
    ("chat", "known", "asked_for"),
    [("es", ["en", "es"], ("es", False)), ("es", ["en"], ("en", True)), ("en", [], ("en", True))],
)
def test_speech_is_taken_to_be_in_the_chats_language(chat, known, asked_for, monkeypatch):
    calls = []

    def transcribe(samples, language, multilingual, **options):
        calls.append((language, multilingual))
        return [], None

    model = SimpleNamespace(supported_languages=known, transcribe=transcribe)
    monkeypatch.setattr(speech, "_open", lambda folder: model)
    with speaking(chat):
        assert spoken() == chat
        speech._words([], None)
    assert calls == [asked_for]
