"""Answer a question from the notes, by quoting them, before a model can make something up."""

from dataclasses import replace

from bot.core.record import Handling
from bot.core.route import Route
from bot.core.translation import _
from bot.language.phrasing import bare, best_matches, is_question, keywords
from bot.skills.notes import keeping, views
from bot.skills.notes.requests import PHRASES
from bot.skills.notes.search import MOST_KEYWORDS
from bot.skills.outcome import Outcome, say
from bot.skills.record.redo import model_button
from bot.skills.turn import Turn
from storage import conversations, notes
from storage.notes import Note

# The least likeness at which a note answers "my …", and "the …", which may be common knowledge.
_ANSWERS_PERSONAL = 0.65
_ANSWERS_PARTICULAR = 0.77
_MOST_QUOTED = 3


async def recall(turn: Turn) -> Outcome | None:
    if turn.message.quote:
        return None
    question = bare(turn.text)
    asks = is_question(turn.text) or PHRASES.start("asks_without_a_question", question)
    if not asks:
        return None
    if found := await _answering(turn, question):
        return await views.quote(turn, _("From your notes:"), found, [model_button(turn)])
    if PHRASES.whole("secret", question) and not await said_in_chat(turn, question):
        return no_note(turn)
    return None


async def _answering(turn: Turn, question: str) -> list[Note]:
    """The notes that answer it. Sharing a topic is not enough: "what is Python?" is general."""
    words = keywords(PHRASES.without("around_a_question", question))
    personal = PHRASES.find("personal", question)
    particular = personal or PHRASES.find("particular", question)
    general = PHRASES.find("general", question) and not personal
    # One word will do for "who's the plumber?", but not for "what's the weather?".
    one_will_do = personal or (particular and not PHRASES.start("asks_what", question))
    if general or not (1 if one_will_do else 2) <= len(words) <= MOST_KEYWORDS:
        return []
    if exact := await notes.with_words(turn.db, turn.place.chat_id, words, _MOST_QUOTED):
        return exact
    if not await notes.with_words(turn.db, turn.place.chat_id, words, 1, every=False):
        return []
    near = await keeping.finder(turn).by_meaning(turn.db, question, 1)
    least = _ANSWERS_PERSONAL if personal else _ANSWERS_PARTICULAR
    return [hit.note for hit in near if particular and hit.likeness >= least]


async def said_in_chat(turn: Turn, question: str) -> bool:
    """Whether the conversation itself holds the answer, which the model can then read."""
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    told = [exchange.asked for exchange in history[-20:] if not is_question(exchange.asked)]
    return bool(best_matches(question, told, str))


def no_note(turn: Turn) -> Outcome:
    said = say(_("I have no note about that. To keep one, say “note: …”."), [model_button(turn)])
    return replace(
        said,
        handled_as=Handling.LOOKUP,
        tool=views.ABILITY,
        # Translators: completes “I …”.
        summary=_("looked in your notes"),
    )


async def on_model_button(turn: Turn) -> Outcome:
    record = await turn.record_of(turn.numbers(1)[0])
    return await turn.handle(record.message, Route.CHAT)
