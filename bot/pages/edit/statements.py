"""A message that only states facts, read by their types: "Dues: adult £30, child £10"."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from bot.pages.compose.section import design_named
from bot.pages.facts import (
    A_POSTCODE,
    CLOCK,
    CONTACT,
    DAY,
    HIDDEN,
    NAME,
    NETWORK,
    WHATSAPP,
    WHEN,
    Fact,
    Kind,
    cut_at_prices,
    facts_in,
    has_a_date,
    hide,
    name_beside,
)
from bot.pages.hours import ANY_DAY, hours_in
from bot.pages.lexicon import pattern, says
from bot.pages.prices import FREE, SIGN
from bot.pages.telling import days_off

POSTCODE = "postcode"
_MOST_WORDS_IN_A_NAME, _MOST_WORDS_IN_A_HEADING = 7, 9
_HEADING = re.compile(
    r"(?i)\s*(?:(?P<label>[^:\n\d£$€]+?)\s*(?::|\n| [-–—] (?=[^\d£$€]))"
    r"|(?P<subject>[^,.\d£$€]+?) (?:is|are|r|costs?|runs?|will be)(?: as follows)?:? )\s*"
)
_VENUE = re.compile(
    rf"(?:(?<![\w'’])(?:the )?{NAME}(?: \d\w?)?,? ){{1,2}}$"
    r"|(?i:(?<=\bat )|(?<=\bin )|(?<=\bis ))"
    r"(?:(?!(?i:at|in|now|is)\b)[\w'’.&-]+ ){0,4}[\w'’-]+, $"
)
_IS_FREE = re.compile(
    r"(?i)(?<=[\w:-] )(?<!gluten )(?<!dairy )(?<!sugar )(?<!nut )(?<!feel )"
    r"(?:(?:go|goes|get in|come) )?free(?=\s*(?:[,;.!\n]|$)| and )"
)
_ONE_END = re.compile(
    r"(?i)\b(?:(?P<opens>start|open|begin)|finish|end|clos|shut)\w* (?:now )?(?:is |at )+"
    rf"(?P<clock>{CLOCK}|\d\d?(?:\.\d\d)?\b)"
)
_NEW_POSTCODE = re.compile(
    rf"(?i)[^\d]{{0,30}}\b(?:post ?code|zip(?: code)?|eircode)\b[^\d]{{1,30}}?\b({A_POSTCODE})"
    rf"(?:,? (?:sorry|actually|btw|not {A_POSTCODE}|not \w+))*\W*"
)
_BEFORE_PRICES = re.compile(
    rf"(?i)^(?:tickets|entry|admission|prices)(?: are| is| costs?|:)? "
    rf"(?={SIGN}\d.* [a-z]+,? .*{SIGN})"
)
_PARTING = re.compile(r"[,;\n]|\.\s")
_ADDS_A_ROW = re.compile(
    r"(?i)(?:(?:please|and|also|(?:can|could) you) )*add (?:an? |the )?([^.,:;!?\n]+) (?:at|for) "
)
_TOWN = re.compile(r"(?:, | in )[^\W\d]+(?: [^\W\d]+)?(?=\s*(?:[.!\n]|$))")


@dataclass(frozen=True)
class Told:
    label: str
    """A kind of fact, or for a row the heading of its list."""
    value: str
    name: str = ""
    """A row's."""


def told_in(text: str) -> list[Told]:
    """Nothing unless each word is part of a fact, a row's name, or a word that goes with them."""
    if says("quoted", text) or "?" in text:
        return []
    if days := days_off(text):
        return [Told("hours", f"closed {days}")]
    if code := _NEW_POSTCODE.fullmatch(text):
        return [Told(POSTCODE, code[1])]
    return _headed_rows(text) or _plain_rows(text) or _details(text, is_strict=True)


def told_among_other_words(text: str) -> list[Told]:
    """For words that no other reading fits."""
    if says("quoted", text) or "?" in text or says("against_a_fact", _without_facts(text)):
        return []
    rows = [Told("", value, name) for name, value in rows_in(re.sub(r"(?i) now\b", "", text))]
    is_plain = not any(says("of_a_sentence", each.name) for each in rows)
    return _headed_rows(text) or (rows * is_plain) or _details(text, is_strict=False)


def words_for(value: str, text: str) -> str:
    """The message without the ways to get in touch that it gives beside this one."""
    others = [
        f.text for f in facts_in(text) if f.kind in (*CONTACT, Kind.ADDRESS) and f.text not in value
    ]
    return reduce(lambda rest, other: rest.replace(other, "…"), others, text)


def end_of_a_day(text: str) -> str:
    """The "thursday from 7" of "Thursday training now starts at 7"."""
    days, time = re.findall(rf"(?i)\b{DAY}", text), _ONE_END.search(text)
    if not (days and time) or re.search(r"\d", text.replace(time[0], "")):
        return ""
    return f"{' and '.join(days)} {'from' if time['opens'] else 'until'} {time['clock']}"


def rows_in(text: str) -> list[tuple[str, str]]:
    """The names and prices or dates of a text that is nothing but a list of them."""
    found, text = [], _BEFORE_PRICES.sub("", text)
    values = _values_in(text)
    if values and values[0].kind is Kind.DATE and not re.search(r"\w", text[: values[0].start]):
        cuts = [fact.start for fact in values[1:]]  # Each date leads its name.
    else:
        cuts = [f.end for f in values if re.match(r"[,;\n]|\.\s| and ", text[f.end :])]
        for value, following in pairwise(values):
            if value.kind is Kind.PRICE and text.startswith(" for ", value.end):
                if not (end := _end_of_its_name(value, following, text)):
                    return []
                cuts = sorted([*cuts, end])
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        for piece in cut_at_prices(text[start:end].strip(" .,;\n*•-")):
            facts = _values_in(piece)
            if len(facts) != 1 or not (facts[0].kind is Kind.PRICE or has_a_date(facts[0].text)):
                return []
            name, after = name_beside(facts[0], piece), piece[facts[0].end :].strip(" .!")
            is_in_a_sentence = facts[0].start and not re.fullmatch(r"(?:\([^()]*\))?", after)
            is_a_name = 0 < len(name.split()) <= _MOST_WORDS_IN_A_NAME
            if is_in_a_sentence or not is_a_name or says("before_an_amount", name):
                return []
            amount = FREE if facts[0].text.lower().endswith("free") else facts[0].text
            found.append((" ".join(name.split()), " ".join(amount.split())))
    return found


def row_added(text: str) -> tuple[str, str] | None:
    """The name and price of "add a table for six at £40"."""
    adds, values = _ADDS_A_ROW.match(text), _values_in(text)
    if not adds or [(f.kind, f.start) for f in values] != [(Kind.PRICE, adds.end())]:
        return None
    name, is_all = adds[1], re.fullmatch(r"(?i)\W*(?:please\W*)?", text[values[0].end :])
    is_more = any(says(each, name) for each in ("quoted", "against_a_fact", "of_a_sentence"))
    is_a_name = len(name.split()) <= _MOST_WORDS_IN_A_NAME and not is_more
    return (name, values[0].text) if is_all and is_a_name else None


def _end_of_its_name(price: Fact, following: Fact, text: str) -> int | None:
    """Where the name in "£5 for adults" ends. None if it runs into the next row's."""
    gap = text[price.end : following.start]
    partings = list(_PARTING.finditer(gap)) or list(re.finditer(" and ", gap))
    is_last = re.search(r"(?:[,;.\n]| and| or)\s*$", gap)
    if is_last or (not partings and text.startswith(" for ", following.end)):
        return following.start
    return price.end + partings[0].start() if len(partings) == 1 else None


def _values_in(text: str) -> list[Fact]:
    """A time goes with the date before it. A weekday with no date is part of a name."""
    values: list[Fact] = []
    free = [Fact(Kind.PRICE, m[0], m.start()) for m in _IS_FREE.finditer(text)]
    for fact in sorted([*facts_in(text), *free], key=lambda fact: fact.start):
        last = values[-1] if values else None
        between = text[last.end : fact.start] if last else ""
        is_its_time = last and last.kind is Kind.DATE and fact.kind is Kind.TIME
        if last and is_its_time and re.fullmatch(r",? (?:at |from )?", between):
            values[-1] = replace(last, text=text[last.start : fact.end])
        elif fact.kind is not Kind.PLACE and (fact.kind is not Kind.DATE or has_a_date(fact.text)):
            values.append(fact)
    return values


def _headed_rows(text: str) -> list[Told]:
    if not (heading := _HEADING.match(text)):
        return []
    label, rows = heading["label"] or heading["subject"], rows_in(text[heading.end() :])
    design = design_named(label)
    is_of_prices = design is not None and design.layout == "prices"
    if says("against_a_fact", label) or len(label.split()) > _MOST_WORDS_IN_A_HEADING:
        return []
    if not rows[1:] or any(says("of_a_sentence", name) for name, _value in rows):
        return []
    if re.search(r"(?i)\bpage\b", label):  # The tagger marks which.
        return []
    if heading["subject"] and not is_of_prices:
        return []
    return [Told(label, value, name) for name, value in rows]


def _plain_rows(text: str) -> list[Told]:
    """Occasions by their proper names, or a price list too long to be anything else."""
    rows = rows_in(text)
    if not rows[1:] or any(says("of_a_sentence", name) for name, _value in rows):
        return []
    first, *others = (name.split() for name, _value in rows)
    if says("puts_on", first[0]) or says("against_a_fact", first[0]):
        return []
    if any(has_a_date(value) for _name, value in rows):
        is_plain = all(re.fullmatch(NAME, name) and has_a_date(value) for name, value in rows)
    else:  # A longer first name may begin with words that lead up to the list.
        is_a_list = rows[2:] or FREE in dict(rows).values()
        is_plain = bool(is_a_list) and len(first) <= max(map(len, others))
    return [Told("", value, name) for name, value in rows] * is_plain


def _details(text: str, *, is_strict: bool) -> list[Told]:
    """Ways to get in touch, an address, a date and a time."""
    facts = [_with_its_venue(fact, text) for fact in facts_in(text) if fact.kind is not Kind.PLACE]
    kinds = [fact.kind for fact in facts]
    is_weekly = any(ANY_DAY not in each.hours.days for each in hours_in(text))
    if Kind.PRICE in kinds or is_weekly or any(kinds.count(k) > 1 for k in (*WHEN, Kind.ADDRESS)):
        return []
    rest = re.sub(NETWORK, "", WHATSAPP.sub("", hide(text, facts)))
    is_all_read = not re.search(r"\w", pattern("beside_a_fact").sub("", rest))
    if set(kinds) & set(WHEN) and not (is_all_read and has_a_date(text)):
        return []
    if (is_strict and not is_all_read) or re.search(r"\d", rest):
        return []
    if any(fact.kind is Kind.WEB or fact.label == Kind.HANDLE for fact in facts):
        return []  # Nothing says whose it is.
    return [
        Told(fact.label, fact.text)
        for fact in facts
        if fact.kind in (*CONTACT, *WHEN, Kind.ADDRESS)
    ]


def _with_its_venue(fact: Fact, text: str) -> Fact:
    """The hall before a street, and the town after it."""
    if fact.kind is not Kind.ADDRESS:
        return fact
    venue, town = _VENUE.search(text, 0, fact.start), _TOWN.match(text, fact.end)
    start = venue.start() if venue and _says_more(venue[0]) else fact.start
    while lead := re.match(
        r"(?i)(?:address|venue|location|at|we['’]?re|it['’]?s|that['’]?s),? ", text[start:]
    ):
        start += lead.end()
    is_a_town = town and _says_more(town[0]) and not says("after_a_fact", town[0])
    return replace(
        fact, start=start, text=text[start : town.end() if town and is_a_town else fact.end]
    )


def _says_more(words: str) -> bool:
    return bool(re.search(r"\w", pattern("beside_a_fact").sub("", words)))


def _without_facts(text: str) -> str:
    return re.sub(f"{HIDDEN}+", " ", hide(text, facts_in(text)))
