"""A new price, date or contact detail, put in place of the old one of its kind."""

import re
from decimal import Decimal

from bot.core.reply import counted
from bot.pages.edit import wording
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.text_search import Span
from bot.pages.lexicon import idle_words, pattern, words_of
from bot.pages.outline import FACTS
from bot.pages.prices import sign_in
from bot.pages.source import Splice

_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_DAY_NUMBER = re.compile(r"\b\d{1,2}(st|nd|rd|th)?\b")
_NOUNS = {
    "email": "email address",
    "phone": "phone number",
    "day": "date",
    "hours": "opening hours",
}


def fact(job: Job) -> Change:
    source, kind = job.page.source, job.wish.detail
    noun = _NOUNS.get(kind, kind)
    spans = _meant(job, _on_the_page(job, kind), noun)
    old = source.read(*spans[0])
    new = _in_the_form_of(old, job.wish.value, kind)
    splices = [one for span in spans for one in wording.swapped(job, span, new)]
    kept_weekday = kind == "day" and re.search(r"(?i)[a-z]day\b", new)
    remark = "Check that the day of the week still fits." if kept_weekday else ""
    target = wording.holding(source, spans, f"the {noun}")
    return Change(splices, f"changed the {noun} from {old} to {new}", target, remark, says=new)


def reprice(job: Job) -> Change:
    source, by, unit = job.page.source, Decimal(str(job.wish.amount)), job.wish.detail
    if not (spans := _on_the_page(job, "price")):
        raise EditError("I couldn't find any prices on the page.")
    splices = []
    for span in spans:
        number = _NUMBER.search(source.words, *span)
        if not number or not re.fullmatch(r"\d+(,\d{3})*(\.\d\d?)?", number[0]):
            raise EditError(
                f"I can't be sure how to read {source.read(*span)}, so change the "
                "prices one by one."
            )
        old = Decimal(number[0].replace(",", ""))
        new = max(Decimal(0), old * (1 + by / 100) if unit else old + by)
        grouping, places = "," if "," in number[0] else "", 2 if "." in number[0] or new % 1 else 0
        splices.append(Splice(*number.span(), f"{new:{grouping}.{places}f}"))
    verb = "raised" if by > 0 else "lowered"
    summary = f"{verb} {counted(len(spans), 'price')} by {abs(job.wish.amount):g}{unit}"
    return Change(splices, summary, wording.holding(source, spans, "the prices"))


def _on_the_page(job: Job, kind: str) -> list[Span]:
    source = job.page.source
    matches = pattern("date" if kind == "day" else kind).finditer(source.words, source.body.start)
    spans = [match.span() for match in matches]
    if kind not in FACTS or (spans and kind != "address"):
        return spans
    # An address runs on past its street, and a labelled fact may be written in any way.
    own = [span for node in job.outline.role(kind) for span in source.own_spans(node)[-1:]]
    lines = [(start, end) for start, _ in spans for first, end in own if first <= start < end]
    whole = [line for line in lines if re.fullmatch(r"[^.!?·|]{,70}", source.read(*line))]
    return whole or spans or own


def _meant(job: Job, spans: list[Span], noun: str) -> list[Span]:
    """The same date is changed wherever it is; but two equal prices are for two things."""
    adding = "To put one in, say “add …” and where it should go."
    if not spans:
        raise EditError(f"The page has no {noun} to change. {adding}")
    near = wording.near_what_is_named(job, spans)
    names_a_thing = set(words_of(pattern("fact_word").sub(" ", job.wish.where))) - idle_words()
    if noun == "price" and names_a_thing and not near and len(spans) == 1:
        raise EditError(f"I couldn't find that on the page. {adding}")
    spans = near or spans
    differ = len({job.page.source.read(*span) for span in spans}) > 1
    return wording.chosen(job, spans) if differ or noun == "price" else spans


def _in_the_form_of(old: str, new: str, kind: str) -> str:
    """What the user left unsaid is kept: the currency, the days, the month, the year."""
    if kind == "price" and not sign_in(new) and (number := _NUMBER.search(new)):
        return _NUMBER.sub(number[0], old, count=1)
    if kind == "hours" and new[0].isdigit() and (was := pattern(kind).match(old)):
        return (was["days"] or "") + new
    if kind == "day":
        return _DAY_NUMBER.sub(lambda day: new if day[1] else new[:-2], old, count=1)
    if kind == "date":
        year = None if re.search(r"\d{4}", new) else re.search(r",? 20\d\d$", old)
        return re.sub(r"\b[a-z]{3,}", lambda word: word[0].title(), new) + (year[0] if year else "")
    return new
