"""Answer about a document or web page, and say how much of it the answer rests on."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import urlsplit

from bot.core.errors import PocketdeskError
from bot.core.record import Handling
from bot.core.reply import (
    Button,
    Reply,
    Span,
    excerpt,
    italic,
    link,
    listed,
    markdown,
    plain,
)
from bot.core.translation import N_, _, ngettext
from bot.media import passages
from bot.media.answers import Answer, Reader
from bot.media.layout import PAGE_BREAK
from bot.skills import claims
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.reading import hand, tables, wording
from bot.skills.turn import Turn
from storage import readings
from storage.readings import Reading

TOOL = "documents"
IN_HAND = hand.IN_HAND
_MOST_READ_IN_PARTS = 200_000
_LONGEST_QUOTE = 450
_WITHHELD = N_("The model said something that the text doesn't bear out, so I left it out.")


def reader(turn: Turn) -> Reader:
    return Reader(
        turn.model,
        turn.services.encoder,
        lambda text: turn.progress.stream(claims.screen(text, final=False, explaining=True).shown),
        turn.progress.status,
    )


def shown(answer: Answer, names: Sequence[str] = ()) -> list[str | Span]:
    """The model's words, less any claim to have acted, and the text's own where they help."""
    screened = claims.screen(answer.text, final=True, explaining=True)
    words: list[str | Span] = [markdown(screened.shown.strip())] if screened.shown.strip() else []
    if screened.withheld:
        words.append("\n\n" * bool(words) + _("I only read the text; I did nothing else."))
    if answer.withheld and answer.first is not None:
        words.append(
            "\n\n" * bool(words)
            + _("Going by the figures below, it is {name}.", name=names[answer.first])
        )
    elif answer.withheld:
        words.append("\n\n" * bool(words) + _(_WITHHELD))
    news = [each for each in answer.quotes if each.page or each.text not in answer.text]
    for (source, page), quotes in groupby(news, lambda each: (each.source, each.page)):
        place = [*names[source : source + 1], *[_("page {page}", page=page)] * bool(page)]
        if place or answer.withheld:
            label = ", ".join(place) if names else "".join(place).capitalize() or _("The text")
            said = " … ".join(excerpt(quote.text, _LONGEST_QUOTE) for quote in quotes)
            words += ["\n\n", italic(f"{label}:"), f" “{said}”"]
    return words


async def answer_from(turn: Turn, files: Sequence[Reading], request: str) -> Outcome:
    """From one file, or from several together."""
    if len(files) == 1 or wording.pages_named(request):
        return await answer(turn, files[-1], request)
    asked = "" if wording.wants_summary(request, "") else request
    if all(map(tables.is_table, files)) and (exact := await tables.answer(turn, files, asked)):
        return exact
    await turn.queue(Lane.TALK)
    names = _told_apart(files)
    turn.progress.status(_("Reading {name}…", name=excerpt(listed(names))))
    texts = [
        await asyncio.to_thread(passages.split, file.text, at) for at, file in enumerate(files)
    ]
    question = request or "Summarise each file."
    found = await reader(turn).compare(question, texts, names, wording.has_subject(asked))
    quoted = wording.topics(" ".join(quote.text for quote in found.quotes))
    if not wording.topics(wording.subject_compared(question)) <= quoted:
        found = replace(found, first=None)  # The figures are for something else.
    basis = (
        _("From {names}.", names=listed(names))
        if found.whole
        else _("From parts of {names}, not the whole of them.", names=listed(names))
    )
    return await _reply(turn, files, question, found, basis)


def _told_apart(files: Sequence[Reading]) -> list[str]:
    names = [excerpt(file.name) for file in files]
    return [
        f"{name} ({names[: at + 1].count(name)})" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]


async def answer(turn: Turn, reading: Reading, request: str) -> Outcome:
    """An empty request asks for a summary."""
    named = wording.pages_named(request) if PAGE_BREAK in reading.text else None
    wants_summary = wording.wants_summary(named[1] if named else request, reading.name)
    if tables.is_table(reading) and (
        exact := await tables.answer(turn, [reading], "" if wants_summary else request)
    ):
        return exact
    await turn.queue(Lane.TALK)
    turn.progress.status(_("Reading {name}…", name=excerpt(reading.name)))
    parts = await asyncio.to_thread(passages.split, reading.text)
    if named and not (parts := [part for part in parts if part.page in named[0]]):
        raise PocketdeskError(
            ngettext(
                "I find no text there. {name} has {n} page.",
                "I find no text there. {name} has {n} pages.",
                reading.text.count(PAGE_BREAK),
                name=reading.name,
            )
        )
    asked = named[1] if named else request
    if wants_summary:
        found = await reader(turn).summarise(parts, asked if wording.sets_a_format(asked) else "")
    else:
        found = await reader(turn).answer(asked, parts)
    if found.whole or named or not wants_summary:
        return await _reply(turn, [reading], request, found, _where(found))
    share = sum(len(passage.text) for passage in found.used) / len(reading.text)
    basis = _(
        "It is long, so this comes from excerpts: about {share} of the text.",
        share=f"{max(share, 0.01):.0%}",
    )
    minutes = math.ceil(1.3 * reader(turn).seconds_to_read(reading.text) / 60)
    more = [
        Button(_("Read it all (about {minutes} min)", minutes=minutes), f"read-all:{reading.id}")
    ]
    fits = len(reading.text) <= _MOST_READ_IN_PARTS
    return await _reply(turn, [reading], request, found, basis, more if fits else ())


async def summarise_all(turn: Turn, reading: Reading) -> Outcome:
    await turn.queue(Lane.TALK)
    parts = await asyncio.to_thread(passages.split, reading.text[:_MOST_READ_IN_PARTS])
    found = await reader(turn).summarise_all(parts)
    return await _reply(turn, [reading], "", found, _("I read all of it, part by part."))


def _where(found: Answer) -> str:
    if found.whole:
        return ""
    pages = sorted({passage.page for passage in found.used if passage.page})
    if not pages:
        return _("From the passages that match best, not the whole text.")
    return ngettext(
        "From the passages that match best (page {pages}), not the whole text.",
        "From the passages that match best (pages {pages}), not the whole text.",
        len(pages),
        pages=", ".join(map(str, pages[:8])),
    )


async def _reply(
    turn: Turn,
    files: Sequence[Reading],
    request: str,
    found: Answer,
    basis: str = "",
    buttons: Sequence[Button] = (),
) -> Outcome:
    names, (reading, *others) = _told_apart(files), files
    sent = await readings.sent(turn.db, turn.place.chat_id, turn.place.topic_id)
    if not (others or reading.url) and any(each.id != reading.id for each in sent):
        basis = " ".join([_("This is about {name}.", name=names[0]), basis]).strip()
    words = shown(found, names if others else ())
    ref = await hand.turn_to(turn, files)
    # What "that" means next is the answer alone, unless the text's own words stand in for it.
    said = plain(words if found.withheld else shown(replace(found, quotes=())))
    await turn.remember_answer(said, asked=request or f"Summarise {reading.name}")
    if footnote := " ".join(filter(None, [basis, _caveats(files)])):
        words += ["\n\n", italic(footnote)]
    for file in files:
        if file.url:
            words += ["\n\n" + _("Source:") + " ", *source(file.name, file.url)]
    reply = Reply(words, [buttons] if buttons else (), ref=ref, streamed=True)
    summary = _("read {names} and had the model answer from it", names=listed(names))
    return Outcome([reply], Handling.ACTION, tool=TOOL, summary=summary)


def _caveats(files: Sequence[Reading]) -> str:
    if len({file.caveat for file in files}) == 1:
        return files[0].caveat
    return " ".join(f"{excerpt(file.name)}: {file.caveat}" for file in files if file.caveat)


def source(title: str, url: str) -> list[str | Span]:
    """A page chooses its own title, so its real host stands beside it."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return [link(excerpt(title, 70), url), f" ({host})"]
