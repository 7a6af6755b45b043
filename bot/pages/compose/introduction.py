"""What a request says of who is asking: their name and their trade, wherever it says so."""

import re
from dataclasses import dataclass
from functools import cache

from bot.pages.compose import opening
from bot.pages.compose.asking import asking_first, talk
from bot.pages.compose.library import table
from bot.pages.compose.opening import PAGE, WHOLE_NAME, tidy
from bot.pages.compose.section import capitalised, design_named
from bot.pages.facts import HIDDEN, NAME, Kind, facts_in, hide

_MOST_WORDS, _MOST_STATEMENTS = 9, 4
_IN_NAMES = (Kind.TIME, Kind.PLACE)
_NEW_CLAUSE = (
    r"(?<!what )(?<!who )(?<!how )(?<!when )(?:(?:and|but|so|that|which|where|as) )?"
    r"(?:i|we|im|it['’]?s|it is|it will|people|customers)\b(?!-)"
    r"|(?:and )?(?:so|because|cos|coz|but|who|please|pls|thanks)\b"
)
_RUNS_ON = re.compile(rf"(?i)(?<=\w) (?={_NEW_CLAUSE})")
_PHRASE_END = re.compile(
    rf"(?i)(?<!\bSt)[.!?](?:\s|$)|[,;:()\n]| [-–—] |(?: (?:on|at|from|for))? {HIDDEN}| "
    rf"(?:{_NEW_CLAUSE}"
    r"|(?:with|from|that|which|again|here|since|online(?! \w)|out of|at home|on the side|in my)\b"
    r"|and (?:my|need|want|would|am|have|was|wonder\w*|the|never)\b|(?:next|this|last|every) \w+"
    r"|for (?:a living|(?:\w+ ){1,2}years))|$"
)
_CLAUSE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:St|Dr|Mr))(?<!Mrs)[.!?](?!\w)|[,:;\n\"“]|$")
# "A page", and the words after it that add nothing.
_AFTER_PAGE = re.compile(
    rf"(?i)^(?P<page>.{{0,60}}?\b(?:{PAGE}\b ?)+?)(?!{PAGE})"
    r"(?:(?:made|done|built|up|set up|please|pls|of (?:my|our) own|(?:about|for) (?:it|this|that"
    r"|us))"
    r"(?=\W*$|[,.!?]| (?:for|with|please)\b) ?)*+"
    r"(?P<with>w/? )?"
)
_SAYS_WHAT_FOR = re.compile(
    rf"(?i)$|\W|(?-i:[A-Z\d])|(?:{opening.ABOUT}|with|in|called|named|titled|including|featuring"
    r"|saying|(?:that|which) (?:has|includes|shows|says))\b"
)
_A_PERSON = re.compile(
    rf"(?i:\b(?:my name(?:['’]?s| is)|(?<!\w )name['’]?s|i['’]?m|i am)) (?P<name>{NAME})"
    rf"(?P<from> (?:from|at) (?=[A-Zt]))?"
    rf"|(?i:\b(?:this is|it['’]?s)) {NAME}(?P<of> from )"
)
_NAME_BEFORE = re.compile(r"(?i)(?<=, )([^,.!?\n]{2,40}),? (?:that['’]?s|is) (?:the|our|my) name\b")
_NO_NAME_AFTER = re.compile(
    r"(?i)\b(?:in|at|on|near|around|from|to|of|like|not|be|friend|son|daughter|wife|husband)"
    r" (?:the )?$"
)


@dataclass
class Introduction:
    text: str
    """The request from "a page for…" on, without the words that the other fields came from."""
    name: str = ""
    """Empty if its opening has the name, or if there is none."""
    person: str = ""
    subject: str = ""
    sort: str = ""
    """The kind of page, where the way of speaking shows it: "we're putting on a…"."""
    is_chatty: bool = False

    @property
    def opening(self) -> str:
        return _CLAUSE_END.split(self.text)[0]

    def cut(self, start: int, end: int) -> None:
        head, tail = self.text[:start].rstrip(" ,"), self.text[end:].lstrip(" ,")
        is_between = head[-1:] not in ".!?:\n" and tail[:1] not in ".!?\n"
        self.text = head + (", " if is_between else " " * tail[:1].isalnum()) + tail


def read(request: str) -> Introduction:
    asked, before = asking_first(request)
    is_chatty = bool(before or re.search(table("talk")["chatty"], request, re.I))
    parted = _parted_after_page(asked, is_chatty=is_chatty)
    kind = opening.kind_of(_CLAUSE_END.split(parted)[0])
    if kind.titled_by == "subject" or kind.is_notice or kind.name == "greeting":
        return Introduction(f"{asked}\n\n{before}".strip())
    found = Introduction(f"{parted}\n\n{before}".strip(), is_chatty=is_chatty)
    if runs_on := next(filter(None, _outside_names(_RUNS_ON, found.opening)), 0):
        found.cut(runs_on, runs_on)
    _take_given_name(found)
    _take_person(found)
    for _round in range(_MOST_STATEMENTS):
        if not any(_took_subject(found, *each) for each in _statements(found.text)):
            break
    if not found.sort and re.search(table("talk")["is_organised"], request):
        found.sort = "event"
    own = opening.read_opening(found.opening, kind).name
    # A sentence's first word has its capital anyway.
    is_doubtful = not own or (" " not in own and parted.startswith(f"{own} "))
    if is_doubtful and not (found.name or found.text[len(found.opening) :][:1] in ('"', "“")):
        _take_likely_name(found)
        if own and found.name and runs_on and is_chatty:
            _put_first_sentence_last(found)
    return found


def _put_first_sentence_last(found: Introduction) -> None:
    """It is talk, which says neither the name nor what the page is about."""
    first, *rest = re.split(r"(?<=[.!?]) ", found.text, maxsplit=1)
    if rest:
        found.text = f"{rest[0]}\n\n{first}"


def is_vague(subject: str) -> bool:
    """As "little business" and "it" are."""
    return subject.endswith(("'s", "’s")) or not re.search(r"\w", talk("vague").sub("", subject))


def _parted_after_page(asked: str, *, is_chatty: bool) -> str:
    """Words after "a page" that do not say what it is for are another clause."""
    if not (found := _AFTER_PAGE.match(asked)):
        return asked
    page, rest = found["page"].rstrip(), "with " * bool(found["with"]) + asked[found.end() :]
    if is_chatty and not _SAYS_WHAT_FOR.match(rest):
        return f"{page}, {rest}"
    return asked if found[0] == found["page"] else page + " " * rest[:1].isalnum() + rest


def _outside_names(pattern: re.Pattern[str], text: str) -> list[int]:
    names = [m.span() for m in re.finditer(NAME, text)]
    places = (m.start() for m in pattern.finditer(text))
    return [at for at in places if not any(a < at + 1 < b for a, b in names)]


def _take_given_name(found: Introduction) -> None:
    """One in the opening is left there, to be read with the words around it."""
    given = [m for m in opening.CALLED.finditer(found.text) if not _is_of_a_person(m)]
    called = next((m for m in given if m.lastgroup != "plain"), given[0] if given else None)
    if before := _NAME_BEFORE.search(found.text):
        found.name = opening.as_a_name(before[1])
        found.cut(*before.span())
    elif called and called.start() > len(found.opening):
        found.name = opening.name_in(called)
        lead = re.split(r"[,.!?\n;]| [-–—] ", found.text[: called.start()])[-1]
        is_telling = any(_statements(f"{lead} ")) and not is_vague(lead)
        is_kept = is_telling or facts_in(lead)
        found.cut(called.start() - (0 if is_kept else len(lead)), called.end())


def _is_of_a_person(called: re.Match[str]) -> bool:
    is_a_first_name = re.fullmatch(r"(?i)name['’]?s \w+", called[0])
    return bool(is_a_first_name or re.match("(?i)my name", called[0]))


def _take_person(found: Introduction) -> None:
    person = _A_PERSON.search(found.text)
    if person and person.start():
        found.person = person["name"] or ""
        whose = "it is for " * bool(person["from"] or person["of"])
        found.text = f"{found.text[: person.start()]}, {whose}{found.text[person.end() :]}"


def _take_likely_name(found: Introduction) -> None:
    """Several words with capitals that are no place, date, priced thing or section."""
    text = found.text.partition("\n\nsections:")[0] + found.text.partition("\n\nsections:")[1]
    masked = hide(found.text, [fact for fact in facts_in(found.text) if fact.kind not in _IN_NAMES])
    masked = masked.replace(" Co. ", " Co.\t")  # It ends a firm's name, and often the sentence.
    for match in re.finditer(rf"(?<![\w'’]){WHOLE_NAME}", masked):
        first, _space, rest = match[0].partition(" ")
        name = rest if talk("never_begins_a_name").fullmatch(first) else match[0]
        before, after = masked[: match.end() - len(name)], found.text[match.end() :]
        is_labelled = re.match(r"\s*:|[ :=–-]*[£$€\d]", after) or design_named(name)
        is_listed = match.start() >= len(text) and "\n" not in masked[len(text) : match.start()]
        if " " in name and not (is_labelled or is_listed or _NO_NAME_AFTER.search(before)):
            found.name = capitalised(name)
            if match.start() >= len(found.opening):
                found.cut(len(before), match.end())
            return


@cache
def _ways_of_saying() -> dict[str, re.Pattern[str]]:
    words = table("talk")
    parts = {**words["parts"], "trades": "|".join(words["trades"])}
    return {
        sort: re.compile(f"(?i){parts['start']}(?:{each.format_map(parts)}) ".replace("\n", ""))
        for sort, each in words["says_what"].items()
    }


def _statements(text: str) -> list[tuple[re.Match[str], str]]:
    """Words such as "I run" and "it's for", which lead up to what the page is about."""
    said = [(m, sort) for sort, each in _ways_of_saying().items() for m in each.finditer(text)]
    return sorted(said, key=lambda each: (each[1] == "trade", each[0].start(), -each[0].end()))


def _took_subject(found: Introduction, match: re.Match[str], sort: str) -> bool:
    rest = found.text[match.end() :]
    facts = [fact for fact in facts_in(rest) if fact.kind is not Kind.PLACE]
    end = _outside_names(_PHRASE_END, hide(rest, facts))[0]
    words, business = rest[:end].strip(), opening.kinds()["business"]
    own = opening.read_opening(re.split(r" with (?![A-Z])", found.opening)[0], business)
    holds_a_fact = facts and facts[0].start < end + 6 * (facts[0].kind is Kind.PRICE)
    is_in_opening = 0 < match.end() <= len(found.opening) and re.search(
        f"(?i){PAGE}", found.opening
    )
    if not 0 < len(words.split()) <= _MOST_WORDS or holds_a_fact or (is_in_opening and own.subject):
        return False
    if talk("not_a_subject").search(re.sub(rf"{NAME}|\w+['’]s ", "", words)):
        return False
    has_subject = not (is_vague(found.subject) and (is_vague(own.subject) or not match.start()))
    if sort == "trade" and has_subject:
        return False  # It says what is on offer.
    words = _as_a_trade(match["verb"].lower(), words) if sort == "trade" else words
    head = opening.read_opening(f"page for {words}", business)
    is_a_name = head.name and not (found.name or own.name) and (sort != "it" or " " in head.name)
    if not is_a_name and (has_subject or (head.name and not head.subject)):
        return False
    found.name = head.name if is_a_name else found.name
    found.subject = found.subject if has_subject else head.subject
    is_a_job = re.search(r"(?i)\b(?:i['’]?m|i am|work as) $", match[0])
    found.sort = found.sort or ("trade" if is_a_job else sort * (sort in opening.kinds()))
    goes_on = sort == "trade" and re.match(r", (?!(?:i|we|and|it|can|need|so)\b)[a-z]", rest[end:])
    if not goes_on:  # A list of what is on offer is for the page.
        found.cut(match.end() - len(match[0].lstrip()), match.end() + end)
    return not goes_on


def _as_a_trade(verb: str, what: str) -> str:
    """The "bike repairs" of "I fix bikes"."""
    things, *place = re.split(r"(?= (?:in|around|near|to|for) )", tidy(what), maxsplit=1)
    is_named = re.search(r"(?:lessons|classes|repairs)$", things)
    thing = things if " and " in things else re.sub(r"(?<=[^s])s$", "", things)
    form = "{things}" if is_named else table("talk")["trades"][verb]
    return form.format(things=things, thing=thing) + "".join(place)
