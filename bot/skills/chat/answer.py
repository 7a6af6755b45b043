import asyncio
from dataclasses import replace
from functools import cache

from bot.core.errors import ModelError, TooLongError
from bot.core.record import Handling, Status
from bot.core.registry import Ability
from bot.core.reply import Button, Reply, Span, italic, markdown
from bot.core.request import Request, Spoken
from bot.core.route import Route
from bot.core.translation import ENGLISH, N_, _, figure, joined, languages, name_of, spoken
from bot.language.phrasing import bare
from bot.language.tongue import OTHER, tongue
from bot.model.writer import LEAST_ANSWER, Completion
from bot.skills import claims, forwarded, record
from bot.skills.chat.background import background
from bot.skills.chat.history import prompt_for, worth_keeping
from bot.skills.chat.signature import PHRASES, Signature, asked_for
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import Turn
from storage import conversations

_NOTHING_DONE = N_(
    "To be clear: I didn't save, change or run anything. If you want that done, say it "
    "directly, such as “note: …” or “remind me at 5 to …”. /help lists the ways."
)
_CUT_OFF = N_("I ran out of room there. Say “continue” for the rest.")
_TRY_HARDER = "Write the whole text again with that change. It must differ from the last one."
_UNCHANGED = N_("The model gave the same text back twice. Tell me which words should change.")
_SIGNER = "signer"


class Chat(Spoken):
    """Anything for the model."""


class Revise(Spoken):
    """A change to the text that was just written."""


class Decline(Request):
    """An order in another language that cannot be carried out. No model gets it."""


async def decline(turn: Turn) -> Outcome:
    if tongue() == OTHER:
        text = _(
            "I did nothing: I can chat in that language, but I take orders only in {languages}.",
            languages=joined([name_of(code, code) for code in languages()]),
        )
    else:
        text = _(
            "I can't do that, so I did nothing. /help shows what I can do. Work on files, "
            "routines and publishing need English."
        )
    return say(text, status=Status.REFUSED)


class _Stream:
    """Shows an answer as it grows, after the claims filter, once it departs from `old`."""

    def __init__(self, turn: Turn, old: str) -> None:
        self._turn, self._old = turn, _gist(old)
        self.shown = ""
        self._screened = 0
        self._explains = _wants_no_deed(turn.text)
        is_english = tongue() == spoken() == ENGLISH and not turn.host.may_be_foreign(turn.text)
        self._judge = None if is_english else cache(turn.host.kinds_of_answer)

    def screen(self, text: str, *, final: bool) -> claims.Screened:
        return claims.screen(text, final=final, explaining=self._explains, judge=self._judge)

    def __call__(self, text: str) -> None:
        # Screening a long answer at every token is slow. A shorter text is a second try.
        if self._screened <= len(text) < self._screened * 1.01 or self._old.startswith(_gist(text)):
            return
        self._screened = len(text)
        self.shown = self.screen(text, final=False).shown
        if self.shown.strip():
            self._turn.progress.stream(self.shown)


def _wants_no_deed(text: str) -> bool:
    """An explanation, or a fact about the world."""
    words = bare(text)
    is_general = PHRASES.whole("asks_a_fact", words) and not claims.names_a_thing_of_ours(words)
    explains = is_general or PHRASES.find("wants_an_explanation", text)
    return bool(explains) and not PHRASES.find("about_our_doings", words)


def _gist(text: str) -> str:
    """The text without "Here is a shorter version:" and stray spaces."""
    preamble = PHRASES.start("preamble", text)
    lines = text[preamble.end() if preamble else 0 :].strip().splitlines()
    return "\n".join(line.rstrip() for line in lines)


async def _question(turn: Turn, words: str, material: str | None) -> str:
    """The words, between the text that they are about and what else the model needs to know.

    The history keeps all of it, so that the next prompt starts with this one."""
    about = f'About this text:\n"""\n{material}\n"""' if material else ""
    return "\n\n".join(filter(None, (about, words, await background(turn, words))))


async def _write(
    turn: Turn, asked: str, stream: _Stream, temperature: float = 0.5
) -> tuple[Completion, int | None]:
    """The answer, and the id of the first exchange still in the prompt if any were dropped."""
    model = turn.model
    asked = "\n\n".join(filter(None, (asked, await record.prompt_lines(turn))))
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    if model.room(prompt_for((), asked)) < LEAST_ANSWER:
        raise TooLongError(
            _(
                "That is too long for the model to read at once: about {size} "
                "tokens, in a window of {window}. Send it in parts, or as a .txt file, "
                "which I read piece by piece.",
                size=figure(f"{model.estimate(asked):,}"),
                window=figure(f"{model.window:,}"),
            )
        )
    async with model.hold():
        await turn.services.engine.described()  # The window may be smaller than the setting.
        kept = worth_keeping(model, history, asked)
        while True:
            prompt = prompt_for(kept, asked)
            try:
                done = await model.write(
                    prompt, max_tokens=None, temperature=temperature, on_text=stream
                )
                break
            except TooLongError:  # The server counted more tokens than the estimate.
                if not kept:
                    raise
                kept = kept[len(kept) // 2 + 1 :]
    if len(kept) == len(history):
        return done, None
    return done, kept[0].id if kept else history[-1].id + 1


def _outcome(answer: str, remark: str, status: Status, *buttons: Button) -> Outcome:
    text: list[str | Span] = [markdown(answer)] if answer.strip() else []
    if remark:
        text += ["\n\n", italic(remark)] if text else [remark]
    replies = [Reply(text, [buttons] if buttons else (), streamed=True)] if text else []
    return Outcome(replies, Handling.CONVERSATION, status, summary=_("answered in conversation"))


async def _correction(turn: Turn) -> str:
    """What stands in for a withheld claim. It must not deny what the turn before really did."""
    deed = await record.last_deed(turn)
    return (
        _("This answer changed nothing. Before it: {deed}", deed=deed) if deed else _(_NOTHING_DONE)
    )


async def converse(turn: Turn, request: Chat | Revise) -> Outcome:
    quote = turn.message.quote
    material = quote.text if quote else await forwarded.pending(turn, request)
    await turn.queue(Lane.TALK)
    if isinstance(request, Revise) and (old := material or turn.that):
        return await _revise(turn, old)
    return await _answer(turn, await _question(turn, turn.text, material))


async def _revise(turn: Turn, old: str) -> Outcome:
    signature, words = asked_for(turn.text, turn.sender.name)
    signer = turn.recall(_SIGNER) or ""
    if signature and not words:
        signed = signature.under(old, signer)
        if _gist(signed) == _gist(old):
            return say(_("It is already signed that way."))
        await turn.remember(_SIGNER, signature.name)
        await turn.remember_answer(signed, asked="Sign it.")
        return _outcome(signed, "", Status.DONE)
    if signer and signer in old.splitlines() and not PHRASES.find("about_the_signature", words):
        signature = signature or Signature(signer)
    history = await conversations.history(turn.db, turn.place.chat_id, turn.place.topic_id)
    is_in_prompt = history and history[-1].answer == old
    asked = await _question(turn, words, None if is_in_prompt else old)
    return await _answer(turn, asked, old, signature)


async def _answer(
    turn: Turn, asked: str, old: str = "", signature: Signature | None = None
) -> Outcome:
    """With `old`, the answer is a revision of that text."""
    stream = _Stream(turn, old)

    def signed(text: str) -> str:
        return signature.under(text, turn.recall(_SIGNER) or "") if signature else text.strip()

    def is_old(text: str) -> bool:
        shown = stream.screen(text, final=True).shown if old else ""
        return bool(shown.strip()) and _gist(signed(shown)) == _gist(signed(old))

    try:
        completion, first_kept = await _write(turn, asked, stream)
        if is_old(completion.text):
            asked += f"\n\n{_TRY_HARDER}"
            completion, first_kept = await _write(turn, asked, stream, temperature=0.9)
    except asyncio.CancelledError:
        if not turn.stopped:
            raise
        return _outcome(stream.shown, "", Status.STOPPED)
    except ModelError as error:
        if not stream.shown.strip():
            raise
        return _outcome(
            stream.shown, str(error), Status.FAILED, Button(_("Retry"), f"retry:{turn.id}")
        )
    if not completion.text.strip():
        raise ModelError(_("The model gave an empty answer."))
    answer = stream.screen(completion.text, final=True)
    shown = answer.shown.strip()
    remark = await _correction(turn) if answer.withheld else _(_CUT_OFF) * completion.cut_off
    if is_old(completion.text):
        if not signature or _gist(signed(old)) == _gist(old):
            return _outcome("", _(_UNCHANGED), Status.FAILED)
        remark = " ".join([_("I only signed it."), _(_UNCHANGED)])
    if signature and shown and not completion.cut_off:
        shown = signed(shown)
        await turn.remember(_SIGNER, signature.name)
    await _keep(turn, asked, shown or "I have not done that.", first_kept)
    return _outcome(shown, remark, Status.DONE)


async def _keep(turn: Turn, asked: str, answer: str, first_kept: int | None) -> None:
    if first_kept:
        await conversations.trim_history(
            turn.db, turn.place.chat_id, turn.place.topic_id, first_kept
        )
    await turn.remember_answer(answer, asked=asked)


async def ask(turn: Turn) -> Outcome:
    message = turn.message
    if not message.text and not message.attachments:
        return say(_("Put your message after it, like this: /ask what rhymes with orange?"))
    return await turn.handle(replace(message, command=None))


SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            "chat",
            N_("Chat"),
            N_("answer questions and help you write"),
            example=N_("write a short thank-you message"),
            topics=("talk", "question", "translate", "explain"),
        )
    ],
    requests={Chat: converse, Revise: converse, Decline: in_words(decline)},
    commands=[Command("ask", N_("Ask me anything; use this in groups"), ask)],
)
