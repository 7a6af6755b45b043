"""The model rewrites words, a piece of text at a time. It never sees or touches the markup."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.core.reply import excerpt
from bot.core.translation import ENGLISH, N_, _, name_of, ngettext, spoken
from bot.pages.edit import asking, spelling
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.text_search import Span, rewritten, text_span
from bot.pages.edit.wording import retitled
from bot.pages.lexicon import idle_words, pattern, says, stems, table, words_of
from bot.pages.source import Node, Splice, everything_in
from bot.pages.target import Target

MOST_PIECES = 60
_MOST_EMOJI = 12
_PICKS_EMOJI = "Reply with one emoji for the text."
_EDITOR = "You are a copywriter. Rewrite the text as asked. Reply with the new text only."
_EXAMPLE = (
    "Text: We fix cars.\nRequest: make it friendlier",
    "We'd love to get your car running again!",
)
_PROOFREADER = "Correct the spelling of the user's text. Reply with the corrected text only."
_MISSPELT = ("We recieve new stock evry week.", "We receive new stock every week.")
_DONE = {
    "shorter": N_("shortened {part}"),
    "longer": N_("expanded {part}"),
    "reword": N_("reworded {part}"),
}
_KEPT_FACTS = {
    "price": N_("The model's new text changed a price."),
    "email": N_("The model's new text changed a email."),
    "phone": N_("The model's new text changed a phone."),
    "url": N_("The model's new text changed a link."),
}


async def reword(job: Job) -> Change:
    source, way, target = job.page.source, job.wish.detail, job.target()
    spans = {text_span(source, node): node for node in _prose(job, target)}
    if way == "spelling":
        return await _corrected(job, target, spans)
    if not (new := await _each(job, list(spans), partial(_reworded, job))):
        raise EditError(_("The model gave me no better words for {part}.", part=target.label))
    splices = [one for span, text in new.items() for one in retitled(job, spans[span], text)]
    first = next(iter(new.values()))
    remark = _("It now says: “{text}”", text=excerpt(first, 200))
    if len(new) > 1:
        remark = _(
            "{changed} of its {count} pieces of text changed.", changed=len(new), count=len(spans)
        )
    return Change(
        splices, _(_DONE.get(way, _DONE["reword"]), part=target.label), target, remark, says=first
    )


async def _corrected(job: Job, target: Target, spans: dict[Span, Node]) -> Change:
    """The caption lists each correction, and any word that is still in doubt."""
    if job.page.language != ENGLISH:
        raise EditError(_("I can check only English spelling. Tell me which word to change."))
    source, speller = job.page.source, spelling.Speller()
    new = await _each(job, list(spans), partial(_proofread, job, speller))
    left = (speller.doubtful(new.get(span) or source.read(*span)) for span in spans)
    unknown = list(dict.fromkeys(word for words in left for word in words))
    words = excerpt(", ".join(unknown), 150)
    doubt = (
        " " + _("I don't know these words, and left them: {words}.", words=words) if unknown else ""
    )
    if not new:
        raise EditError(_("I found nothing to correct in {part}.", part=target.label) + doubt)
    mended = [pair for span in new for pair in spelling.differences(source.read(*span), new[span])]
    return Change(
        [one for span, text in new.items() for one in retitled(job, spans[span], text)],
        ngettext(
            "corrected {n} word in {part}",
            "corrected {n} words in {part}",
            len(mended),
            part=target.label,
        ),
        target,
        f"{excerpt(', '.join(mended), 300)}.{doubt}",
        says=next(iter(new.values())),
    )


async def translate(job: Job) -> Change:
    source, target, language = job.page.source, job.target(), job.wish.value
    # A title in capitals is the name of the place or person.
    names = [n for n in job.outline.role("title") if target.is_page and source.text(n).istitle()]
    nodes = [node for node in everything_in(job.in_source(target.nodes)) if node not in names]
    spans = [span for node in nodes for span in source.own_spans(node)]
    spans = [s for s in spans if re.search(r"[^\W\d_]{2}", _without_facts(source.read(*s)))]
    code = table("words")["languages"].get(language)
    shown = name_of(code, spoken()) if code and spoken() != ENGLISH else language
    role = f"You translate a web page into {language}. Reply with the translation only."

    async def translated(old: str) -> str:
        lines = asking.prompt(role, f'Translate into {language}: "{old}"')
        new = _vetted(old, await asking.words(job, lines, _room_for(job, old)), keeps_dates=False)
        return new if set(re.findall(r"\d+", old)) == set(re.findall(r"\d+", new)) else ""

    new = await _each(job, spans, translated)
    if len(new) * 2 <= len(spans):
        raise EditError(_("The model couldn't put most of it into {language}.", language=shown))
    splices = [one for span, text in new.items() for one in rewritten(source, span, text)]
    if code and target.is_page and source.root.written:
        splices.append(source.set_attribute(source.root, "lang", code))
    remark = _("A small model's translation needs a read-through.")
    if same := len(spans) - len(new):
        remark += " " + ngettext(
            "{n} piece of text stayed the same.", "{n} pieces of text stayed the same.", same
        )
    return Change(
        splices,
        _("translated {part} into {language}", part=target.label, language=shown),
        target,
        remark,
    )


async def add_emoji(job: Job) -> Change:
    source, target, splices = job.page.source, job.target(), []
    nodes = job.outline.within("heading", target.nodes) or job.outline.blocks(target.nodes)
    plain = {
        node: text for node in nodes if (text := source.text(node)) and not says("emoji", text)
    }
    async with job.writer.hold():
        for node in list(plain)[:_MOST_EMOJI]:
            lines = asking.prompt(_PICKS_EMOJI, excerpt(plain[node]), ("Birthday party", "🎉"))
            reply = await job.writer.write(lines, max_tokens=8, temperature=0.2)
            if symbol := pattern("emoji").search(reply.text):
                start = text_span(source, node)[0]
                splices.append(Splice(start, start, f"{symbol[0].strip()} "))
    if not splices:
        raise EditError(_("The model gave me no emoji to add."))
    return Change(splices, _("added {count} emoji", count=len(splices)), target)


def _prose(job: Job, target: Target) -> list[Node]:
    """The texts to rewrite: a part's sentences, and not its heading or buttons if it has more."""
    source, outline = job.page.source, job.outline
    blocks = [node for node in outline.blocks(target.nodes) if source.text(node)]
    sentences = [
        node
        for node in blocks
        if node not in outline.levels
        and not outline.is_in(node, "button", "nav")
        and len(words_of(_without_facts(source.text(node)))) > 3
    ]
    if not blocks:
        raise EditError(_("There is no text in {part} that I can rewrite.", part=target.label))
    return (sentences if len(target.nodes) == 1 or target.role == "section" else []) or blocks


async def _each(
    job: Job, spans: list[Span], ask: Callable[[str], Awaitable[str]]
) -> dict[Span, str]:
    """The new text for each span that gets one. Equal texts are asked about once."""
    olds = [job.page.source.read(*span) for span in spans]
    new = dict.fromkeys(olds, "")
    if len(new) > MOST_PIECES:
        raise EditError(
            _(
                "That is {count} pieces of text, and I rewrite {most} at most. Name one "
                "section at a time.",
                count=len(new),
                most=MOST_PIECES,
            )
        )
    async with job.writer.hold():
        for number, old in enumerate(new, 1):
            if len(new) > 2:
                job.on_progress(
                    _("Rewriting text {number} of {count}…", number=number, count=len(new))
                )
            try:
                new[old] = await ask(old)
            except EditError:
                if len(new) == 1:
                    raise
    return {span: new[old] for span, old in zip(spans, olds, strict=True) if new[old]}


async def _reworded(job: Job, old: str) -> str:
    way, request, count = job.wish.detail, job.wish.said, len(old.split())
    mentions = re.split(r"(?i)\bmention\b", request)[1:]
    if way == "shorter":
        request = f"make it much shorter, at most {max(3, count // 2)} words"
    elif way == "longer":
        request += f". Use about {count + 20} words"
    elif count < 10 and not mentions:
        request += f". Use at most {count + 4} words"
    kept = _words_to_keep(job, old)
    request += "".join(f'. Keep "{text}"' for text in kept) + asking.in_its_language(job)
    lines = asking.prompt(_EDITOR, f"Text: {old}\nRequest: {request}", _EXAMPLE)
    new = _vetted(old, await asking.words(job, lines, _room_for(job, old) + 60 * (way == "longer")))
    if (way == "shorter" and len(new) >= len(old)) or (way == "longer" and len(new) <= len(old)):
        return ""
    if way == "reword" and not mentions and old.lower().rstrip(".!") in new.lower():
        return ""  # It only added to the old words.
    if new and not _is_about_the_same(old, new):
        raise EditError(_("The model's new text is about something else."))
    if new and (lost := [text for text in kept if text.lower() not in new.lower()]):
        raise EditError(_("The model's new text lost “{text}”.", text=lost[0]))
    wanted = [word[:5] for word in stems(" ".join(mentions)) if len(word) > 3]
    if wanted and not any(word in new.lower() for word in wanted):
        raise EditError(_("The model's new text left out what you wanted mentioned."))
    return new


def _is_about_the_same(old: str, new: str) -> bool:
    """A slogan may be all new words; a paragraph may not."""
    was, now = ({w[:5] for w in stems(text) if len(w) > 3} - idle_words() for text in (old, new))
    return len(was) < 6 or not was.isdisjoint(now)


def _words_to_keep(job: Job, old: str) -> list[str]:
    """The labels of its links and, unless it is to be cut down, its numbers."""
    labels = map(job.page.source.text, job.page.source.select("a:not(nav *)"))
    links = [label for label in labels if label and label != old and label in old]
    numbers = [] if job.wish.detail == "shorter" else pattern("quantity").findall(old)
    return list(dict.fromkeys([*links, *numbers]))


async def _proofread(job: Job, speller: spelling.Speller, old: str) -> str:
    suggestion = ""
    with suppress(EditError):  # The dictionary still mends what it can.
        lines = asking.prompt(_PROOFREADER, old, _MISSPELT)
        suggestion = await asking.words(job, lines, _room_for(job, old))
    return _vetted(old, speller.corrected(old, suggestion))


def _vetted(old: str, new: str, *, keeps_dates: bool = True) -> str:
    """`new`, if it keeps the old text's facts and invents none; "" if it is the same."""
    for kind, fault in _KEPT_FACTS.items():
        if set(pattern(kind).findall(old)) != set(pattern(kind).findall(new)):
            raise EditError(_(fault))
    dates = " ".join(m[0] for kind in ("year", "date", "time") for m in pattern(kind).finditer(old))
    kept = words_of(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", new)) + words_of(new)
    if keeps_dates and not set(words_of(dates)) - {"the", "of"} <= set(kept):
        raise EditError(_("The model's new text lost a date or a time."))
    new = new if old.endswith((".", "!", "?")) or ". " in new else new.removesuffix(".")
    return "" if words_of(new) == words_of(old) else new


def _without_facts(text: str) -> str:
    for kind in ("email", "url", "address"):
        text = pattern(kind).sub(" ", text)
    return text


def _room_for(job: Job, old: str) -> int:
    return job.writer.estimate(old) * 2 + 40
