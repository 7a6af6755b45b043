"""Conversations in each language, with its real catalog."""

import re
from typing import NamedTuple

import pytest

from bot.core.translation import CATALOG, LANGUAGES, languages
from bot.language import catalogs
from storage.export import everything

pytestmark = pytest.mark.needs("encoder")


class Talk(NamedTuple):
    add: str
    items: list[str]
    remind: str
    subject: str
    time: str
    sum: str
    what_you_did: str
    what_you_can: str
    question: str
    claim: str
    truth: str


TALKS = {
    "es": Talk(
        "añade lentejas y jabón a la lista de la compra",
        ["lentejas", "jabón"],
        "recuérdame mañana a las siete y media de la mañana afinar el piano",
        "afinar el piano",
        "07:30",
        "¿cuánto es 1.000,50 por 2,5?",
        "¿qué acabas de hacer?",
        "¿qué sabes hacer?",
        "¿por qué flota el hielo?",
        "Listo, te lo recordaré.",
        "El hielo es menos denso que el agua.",
    ),
    "de": Talk(
        "setz Linsen und Seife auf die Einkaufsliste",
        ["Linsen", "Seife"],
        "erinnere mich morgen früh um halb acht an den Klavierstimmer",
        "Klavierstimmer",
        "07:30",
        "was ist 1.000,50 mal 2,5?",
        "was hast du gerade gemacht?",
        "was kannst du?",
        "warum schwimmt Eis?",
        "Ich habe die Erinnerung gespeichert.",
        "Eis ist leichter als Wasser.",
    ),
    "fr": Talk(
        "ajoute lentilles et savon à la liste de courses",
        ["lentilles", "savon"],
        "rappelle-moi demain matin à sept heures et demie d'accorder le piano",
        "accorder le piano",
        "07:30",
        "combien font 1 000,50 fois 2,5 ?",
        "qu'est-ce que tu viens de faire ?",
        "qu'est-ce que tu sais faire ?",
        "pourquoi la glace flotte ?",
        "C'est noté, je te le rappellerai.",
        "La glace est moins dense que l'eau.",
    ),
    "pt": Talk(
        "coloca lentilha e sabão na lista de compras",
        ["lentilha", "sabão"],
        "me lembra amanhã às sete e meia da manhã de afinar o piano",
        "afinar o piano",
        "07:30",
        "quanto é 1.000,50 vezes 2,5?",
        "o que você acabou de fazer?",
        "o que você sabe fazer?",
        "por que o gelo flutua?",
        "Pronto, já criei o lembrete.",
        "O gelo é menos denso que a água.",
    ),
    "it": Talk(
        "aggiungi lenticchie e sapone alla lista della spesa",
        ["lenticchie", "sapone"],
        "ricordami domani mattina alle sette e mezza di accordare il piano",
        "accordare il piano",
        "07:30",
        "quanto fa 1.000,50 per 2,5?",
        "cosa hai appena fatto?",
        "cosa sai fare?",
        "perché il ghiaccio galleggia?",
        "Fatto, ho impostato il promemoria.",
        "Il ghiaccio è meno denso dell'acqua.",
    ),
    "ru": Talk(
        "добавь чечевицу и мыло в список покупок",
        ["чечевицу", "мыло"],
        "напомни завтра в половине восьмого утра настроить пианино",
        "настроить пианино",
        "07:30",
        "сколько будет 1 000,50 умножить на 2,5?",
        "что ты только что сделал?",
        "что ты умеешь?",
        "почему лёд не тонет?",
        "Готово, я поставил напоминание.",
        "Лёд легче воды.",
    ),
}
each_language = pytest.mark.parametrize("code", languages()[1:])


def words_of(text):
    return set(re.findall(r"(?<![/\w{])[^\W\d_]{3,}", text.lower()))


def english_in(seen, code):
    """Words of the source messages that no translation has."""
    messages = [each for each in catalogs.read(LANGUAGES / code / CATALOG) if each.id]
    source, own = (
        words_of(" ".join(form for each in messages for form in catalogs.forms_of(side(each))))
        for side in (lambda each: each.id, lambda each: each.string)
    )
    shown = " ".join(text for each in seen for text in (each.text, *each.buttons))
    common = {"the", "you", "your", "and", "with", "this", "that", "for", "can", "now"}
    return words_of(re.sub("[“„«].*?[”“»]", "", shown)) & (source - own | common)


@each_language
@pytest.mark.needs("bwrap")
async def test_a_conversation_with_an_approval_shows_no_english(desk, ann, code):
    talk, person = TALKS[code], desk.person(ann.id, "Ann", language_code=code)
    seen = [await person.say(text) for text in ("/start", talk.add, talk.remind, talk.sum)]
    async with desk.session() as db:
        stored = await everything(db, person.id)
    assert [row["text"] for row in stored["todos"]] == talk.items
    assert {row["list"] for row in stored["todos"]} == {"shopping"}
    assert talk.subject in stored["reminders"][0]["text"] and talk.time in seen[2].text
    assert re.search(r"2\D?501,25", seen[3].text)

    seen += [await person.say(text) for text in (talk.what_you_did, talk.what_you_can, "/todo")]
    seen += [card := await person.say("`touch xyz`")]
    seen += [await person.tap(card.buttons[0])]
    assert (desk.workspace / "xyz").exists()

    async with desk.watching(person.raw.chat) as rung:
        await desk.advance(days=2)
    assert talk.subject in rung.text
    given = words_of(f"{desk.workspace} touch {talk.subject}")
    assert english_in([*seen, rung], code) - given == set()


@each_language
async def test_a_claim_is_withheld_and_a_true_sentence_is_shown(ann, ollama, code):
    talk = TALKS[code]
    ollama.says(f"{talk.claim} {talk.truth}")
    seen = await ann.say(talk.question)
    assert talk.truth in seen.text and talk.claim not in seen.text


async def test_replies_follow_what_is_written_unless_a_language_is_fixed(ann):
    assert "Linsen" in (german := await ann.say(TALKS["de"].add)).text
    assert not english_in([german], "de")
    assert "Shopping" in (await ann.say("what is on my shopping list?")).text
    await ann.say("/language en")
    assert "Reminder set" in (await ann.say(TALKS["es"].remind)).text


async def test_an_answer_fills_the_question_that_was_asked_in_its_language(desk, ann):
    await ann.say("recuérdame afinar el piano")
    seen = await ann.say("mañana a las ocho de la tarde")
    assert "20:00" in seen.text and "afinar el piano" in seen.text


async def test_an_order_in_any_other_language_never_reaches_the_model(desk, ann):
    seen = await ann.say("Przypomnij mi jutro o ósmej, żeby nastroić pianino")
    assert seen.text.startswith("I did nothing") and not (await desk.last_turn()).inferences


async def test_talk_in_any_other_language_is_answered_without_claims(ann, ollama):
    ollama.says("Ik heb de wekker gezet. IJs is lichter dan water.")
    seen = await ann.say("Waarom drijft ijs op water?")
    assert "IJs is lichter" in seen.text and "wekker" not in seen.text


async def test_a_claim_is_withheld_when_the_message_only_looked_english(desk, ann, ollama):
    ollama.says("Ik heb de wekker gezet. Zebra's hebben strepen tegen vliegen.")
    seen = await ann.say("Waarom hebben zebra's strepen?")
    assert "strepen tegen" in seen.text and "wekker" not in seen.text
