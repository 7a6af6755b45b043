"""A message as one or two questions, with its typos mended and the talk so far behind it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import IntEnum
from itertools import pairwise

from bot.language.phrasebook import pattern
from bot.language.times.grammar.rule import MONTHS
from bot.media.tables.conditions import relative_clause
from bot.media.tables.doubt import Declined
from bot.media.tables.fitting import fit, is_added
from bot.media.tables.lexicon import (
    PHRASES,
    dictionary,
    key,
    meanings,
    mentions,
    names,
    respelt,
    senses,
)
from bot.media.tables.marks import ASKS, FLOWS, NOUNS, TIMES, Mark
from bot.media.tables.question import OUTPUTS, Question
from bot.media.tables.scanning import Scanner

_MOST_FOLLOW_UPS, _MOST_TYPOS = 20, 3
_PLACING, _STOPS = ("at", "in", "on", "from", "with"), " ,.;:!?-–—"
_TELLING = ("not", "only", "in", "get", "net", *ASKS, *TIMES)
_REASONS = ("the_file", "asker", "errand", "unsure", "mood", "occasion", "needed_for")
_REMARKS = ("before_it", "after_it", "audience")
_MONEY = FLOWS - {"get"} | {"money", "sell"}
_FIGURES = ("total", "much", "count", "average", "median", "share", "each")


class Grip(IntEnum):
    """How surely the words are meant for the table."""

    NONE = 0
    LOOSE = 1  # "what's my balance?", where there is none
    LIKELY = 2  # "the average?", "how much on Tesco petrol?"
    FIRM = 3  # every word is placed, and one is about money or is the table's own


@dataclass(frozen=True)
class Reading:
    own: Sequence[Question]
    before: Sequence[Question]
    """Those that it follows up."""
    said: Sequence[str]
    typos: Sequence[str]

    @property
    def asks(self) -> bool:
        return any(each.has(*ASKS, *OUTPUTS, "list", "about", "future") for each in self.own)

    @property
    def names_it(self) -> bool:
        return any(_is_the_tables_own(mark) for each in self.own for mark in each.marks)

    @property
    def grip(self) -> Grip:
        marks = [mark for question in self.own for mark in question.marks]
        unread = [word for question in self.own for word in question.unread]
        meant = {sense for mark in marks for sense in mark.senses}
        is_own = self.names_it
        is_money = bool(meant & _MONEY) or {"get", "i"} <= meant
        asks = bool(meant & {*ASKS, *OUTPUTS, "about"}) or any(each.by for each in self.own)
        if not unread:
            lists = meant & NOUNS and meant & {"list", "first", "last", "which"}
            is_likely = asks or self.before or lists or any(each.bounds for each in self.own)
            picking = [each for each in self.own if each.filters]
            is_picked = any(q.asked or q.has("row", "event", "versus") for q in picking)
            is_likely = is_likely or is_picked
            return Grip.FIRM if is_own or is_money else Grip.LIKELY if is_likely else Grip.NONE
        is_dated = any(mark.match for mark in marks)
        is_mine = "me" in meant and asks and (is_dated or bool(meant & {"in", "out", "pay"}))
        is_mine |= asks and is_dated and bool(meant & {"in", "out"})
        wants_a_number = bool(meant & {"much", "count", "average", "median"})
        if wants_a_number and is_own:  # However much chatter surrounds it
            return Grip.LIKELY
        is_a_unit = any(key(word) in meanings("columns") for word in unread)
        if wants_a_number and "i" in meant and is_a_unit and not unread[1:]:
            return Grip.LIKELY  # "how many kWh did we use?" is no conversion.
        is_ranked = "row" in meant and bool(meant & {"highest", "lowest"}) and not unread[1:]
        if len(unread) < 3 and (is_mine or is_ranked or (is_own and (asks or is_money))):
            return Grip.LIKELY
        # "How many passed?" is near, and "how many live in France?" is not.
        is_known = is_dated or is_a_unit
        is_telling = bool(asks or is_money or is_known or self.before or meant & {*NOUNS, "who"})
        is_ours = len(unread) < 4 and any(mark.senses >= {"me", "article"} for mark in marks)
        # "Is my tariff a good deal?" and "which of these did I return?" are near too.
        is_telling = is_telling or is_ours or {"back", "i", "which"} <= meant
        is_plain = (wants_a_number or len(unread) < 3) and not any(w.istitle() for w in unread)
        is_near = is_telling and (is_plain or "me" in meant or meant & {*FLOWS, "total", "on"})
        is_near = is_near or (wants_a_number and is_dated)
        is_private = meant & {"me", "future"} and PHRASES.find("own_affairs", self.said[-1])
        is_near = is_near or bool(is_private) or ("talk" in meant and not unread[1:])
        return Grip.LOOSE if is_own or is_near else Grip.NONE

    def questions(self) -> list[Question]:
        """Raises unless every word has found its place."""
        first = self.own[0]
        if any(each.has("talk") and not each.has(*_FIGURES) for each in self.own):
            raise Declined("")
        unread = [word for each in (*self.before, *self.own) for word in each.unread]
        if not self.before and not _has_a_subject(first) and not first.has(*OUTPUTS):
            unread += [m.text for m in first.marks if m.has("they") and not _is_said(m, first)]
            unread += [w for w in first.saying("back") if key(w) == "that"]
        if unread:
            raise Declined("", unread)
        if not (self.grip or self.asks):
            raise Declined("I can't tell what to work out. Ask for a total, an average or a count.")
        chain: list[Question] = []
        for each in (*self.before, *self.own):
            chain.append(each.after(chain[-1]) if chain else each)
        return chain[len(self.before) :]


def read(text: str, earlier: Sequence[str], scanner: Scanner) -> Reading:
    own, typos = _questions(text, scanner), []
    for word in _strays(own):
        if mended := _mended(word, text, scanner):
            again = _questions(retyped := re.sub(rf"\b{word}\b", mended, text), scanner)
            if not any(mended in each.unread for each in again):
                own, text = again, retyped
                typos.append(f"I read “{word}” as “{mended}”.")
    shorter, asides = _without_asides(text, own, scanner)
    own, text = (_questions(shorter, scanner), shorter) if asides else (own, text)
    typos += [f"I passed over “{aside}”." for aside in asides]
    earlier = earlier[-_MOST_FOLLOW_UPS:] if _follows(text, own[0]) else []
    before = [question for words in earlier for question in _questions(words, scanner)]
    return Reading(own, before, [*earlier, text], typos)


def _without_asides(text: str, own: Sequence[Question], scanner: Scanner) -> tuple[str, list[str]]:
    """A reason names nothing to count. A remark may, so the question needs its own subject."""
    asides, passed = [], set[str]()
    for name in (*_REASONS, *["all_rows"] * (not scanner.calendar), *_REMARKS):
        unread = [word for each in own for word in each.unread]
        if not (found := PHRASES.find(name, text)):
            continue
        start, end = found.span("aside" if found.groupdict() else 0)
        is_needed = any(word in text[start:end] for word in unread) or name in _REASONS
        if is_needed and _is_idle(text[start:end], scanner, is_a_remark=name in _REMARKS):
            asides.append(text[start:end].strip(_STOPS))
            text = f"{text[:start].rstrip(_STOPS)} {text[end:].lstrip(_STOPS)}".strip()
            own, passed = _questions(text, scanner), passed | {name}
    needs_a_subject = not passed.isdisjoint(_REMARKS)
    points_back = any(each.has("they") for each in own) or (needs_a_subject and own[0].has("back"))
    nouns = filter(None, (own[0].asked, own[0].ranked, own[0].by))
    has_a_subject = own[0].values or any(not (m.is_a_row or m.is_a_time) for m in nouns)
    if passed == {"audience"}:  # "miles for the tax man"
        has_a_subject = has_a_subject or any(m.is_a_unit and m.whole for m in own[0].measures)
    is_whole = has_a_subject if needs_a_subject else own[0].marks
    return text, asides if is_whole and not (points_back or any(q.unread for q in own)) else []


def _is_idle(aside: str, scanner: Scanner, *, is_a_remark: bool) -> bool:
    """It has no number, header or cell. Whether the Jo of "Jo wants the total" counts, I ask."""
    marks = scanner.scan(aside)
    if re.search(r"\d", aside) or any(m.number or (m.whole and not m.senses) for m in marks):
        return False
    if is_a_remark:
        # "Trying to get organised" is not about what came in.
        said = [b for a, b in pairwise([Mark(""), *marks]) if not (a.text == "to" and b.has("get"))]
        is_telling = any(m.match or m.bound or m.has(*_TELLING) for m in said)
        is_telling |= any(key(a.text) in _PLACING and b.is_stray for a, b in pairwise(marks))
        return not (is_telling or re.search(r" [A-Z]\w", aside))
    return not any(m.match and scanner.values.in_doubt(m.text, m.match) for m in marks)


def _questions(text: str, scanner: Scanner) -> list[Question]:
    """Two, where the second half has a subject of its own."""
    text = respelt(text, "words")
    halves = pattern(PHRASES.source("second")).split(text, 1)
    if halves[1:]:
        one, two = (_question(half, scanner) for half in halves)
        turns = one.has(*FLOWS) and two.has(*FLOWS) and one.has("in") != two.has("in")
        is_named = any(not mark.hints for mark in two.measures) and two.has(*ASKS)
        is_whole = one.has(*ASKS, *FLOWS, "which") and (one.compares or not one.has("versus"))
        if is_whole and (two.filters or two.bounds or turns or is_named):
            return [one, two]
    return [_question(text, scanner)]


def _question(text: str, scanner: Scanner) -> Question:
    marks = _with_its_clause(scanner.scan(text), scanner)
    is_a_record = any(c.is_called("high") for m in marks for c in (*m.whole, *m.in_part))
    for at, mark in enumerate(marks):
        # A small word is telling where a column could be about it.
        about = ["@status"] * mark.has("state") + ["age", "born", "birth"] * mark.has("young")
        is_asked = mark is marks[-1] and at and key(marks[at - 1].text) in ("are", "were", "been")
        is_telling = scanner.table.called(about) or (is_asked and mark.has("state"))
        if is_telling and not (mark.whole or mark.in_part):
            marks[at] = Mark(mark.text)
        is_free = (mark.is_stray and not mark.number) or (
            mark.has("event") and not mark.names_columns
        )
        fees = scanner.table.called(["=fee", "fee", "commission"]) if is_free else []
        takes = any(m.has("takes") or {*m.numbers} & {*fees} for m in marks[at + 1 : at + 2])
        if fees and takes and mentions(mark.text, "processors"):  # "what did Stripe charge"
            marks[at] = Mark(mark.text, in_part=fees)
            marks[at + 1] = replace(marks[at + 1], senses=frozenset(), in_part=fees)
        elif is_a_record and mark.numbers and at and key(marks[at - 1].text) in ("a", "an"):
            marks[at] = Mark(mark.text, frozenset({"filler"}))  # A High Score is "in an innings".
        elif mark.is_stray and at and marks[at - 1].match and mentions(mark.text, "packs"):
            marks[at] = Mark(mark.text, frozenset({"filler"}))  # "rye loaves"
        elif is_free and not mark.has(*FLOWS) and scanner.values.is_topic(mark.text):
            before = marks[at - 1] if at else Mark("")
            is_a_row = mark.senses or before.bound or before.has(*ASKS - {"total", "much"})
            is_a_measure = is_a_row and not mark.senses and key(mark.text) in meanings("columns")
            is_a_payee = before.has("pay") and before.text.isalpha() and not mark.senses
            if not (is_a_measure or is_a_payee):  # hours.csv doesn't have a row for each hour
                meant = {"row" if is_a_row else "filler", *["topic"] * (not mark.senses)}
                marks[at] = Mark(mark.text, frozenset(meant))
        elif is_free and at and marks[at - 1].has("count", "each") and scanner.table.lists_people:
            # A row for each player is no row for each match, but what is Won is matches.
            results = {*scanner.table.called(names("results"))}
            is_told = mark.senses and any(results & {*m.numbers[:1]} for m in marks[at + 1 :])
            is_told = is_told and marks[at - 1].has("count")
            marks[at] = Mark(mark.text, frozenset(["filler"] * bool(is_told)))
        elif mark.is_stray and at and key(marks[at - 1].text) == "which" and not mark.number:
            items = scanner.table.called(["@item"])[:1]  # "which medicine"
            if not (scanner.table.dated or key(mark.text) in meanings("columns")):
                marks[at] = Mark(mark.text, whole=items)
    marks = [_beside_a_record(mark, marks, scanner) for mark in marks]
    question = fit([_as_added(mark, marks) for mark in marks], scanner.table, scanner.picks)
    files = scanner.table.called(["=file"])
    if files and question.has("versus") and not (question.compares or question.by):
        question.by = Mark("", whole=files)  # "compare the two"
        question.senses -= {"versus", "most", "least"}
    return question


def _with_its_clause(marks: list[Mark], scanner: Scanner) -> list[Mark]:
    """Those "who have paid" are the ones with a yes under Settled, and their total is one sum."""
    clause = relative_clause(marks)
    flags = [column for column in scanner.table.called(names("paid")) if column.is_flag]
    verbs = [m for m in clause if m.has("pay") and not (m.whole or m.in_part or m.match)]
    # What "I have paid" or "paid Jo" may be another payment than the column's.
    is_bare = all(m in verbs or m.has("grammar", "not") for m in clause[1:])
    if not (len(flags) == 1 and verbs and is_bare) or any(m.has("i") for m in clause):
        return marks
    read_as = {verb: Mark(verb.text, whole=flags) for verb in verbs}
    if any(mark.has("total", "much", "average") for mark in marks):
        read_as[clause[0]] = Mark(clause[0].text, frozenset({"filler"}))
    return [read_as.get(mark, mark) for mark in marks]


def _beside_a_record(mark: Mark, marks: Sequence[Mark], scanner: Scanner) -> Mark:
    """What Al scored is his Runs, unless a word such as "best" points to the High Score."""
    if not mark.has("figure") or mark.whole or any(each.has("highest") for each in marks):
        return mark
    records = scanner.table.called(names("records"))
    others = [column for column in scanner.table.called(["@score"]) if column not in records]
    if not (others and {*mark.numbers[:1]} & {*records}):
        return mark
    plain = Mark(mark.text, mark.senses, aliased=others)
    is_a_verb = mark.text.endswith("ed") or any(key(each.text) == "did" for each in marks)
    options = {others[0].name: plain, mark.numbers[0].name: mark}
    return plain if is_a_verb else scanner.picks.choose("Which column do you mean?", options)


def _as_added(mark: Mark, marks: Sequence[Mark]) -> Mark:
    """In "launch plus air time" it is the Launch fee, and not the kind of Launch."""
    figures = [column for column in mark.in_part if column.kind == "number"]
    is_grouped = any(m.has("each", "which") for m in marks[: marks.index(mark)][-1:])
    is_a_figure = figures and mark.texts and not is_grouped and is_added(mark, marks)
    return Mark(mark.text, mark.senses, in_part=figures) if is_a_figure else mark


def _has_a_subject(question: Question) -> bool:
    return bool(question.values or question.asked or question.ranked or question.by)


def _is_said(pronoun: Mark, question: Question) -> bool:
    """ "Those fees, what do they come to?" has said who they are."""
    before = question.marks[: question.marks.index(pronoun)]
    is_named = any(m in question.measures and m.is_plural for m in before)
    return is_named and key(pronoun.text) == "they" and not question.has(*FLOWS)


def _follows(text: str, question: Question) -> bool:
    if PHRASES.start("goes_on", text) or question.has("back"):
        return True
    if question.has("they") and not _has_a_subject(question):
        return True
    is_whole = question.has(*FLOWS, *ASKS - {"breakdown"}, "row", "list")
    is_a_fragment = question.has(*OUTPUTS) or question.filters or question.by or question.bounds
    if question.has(*OUTPUTS) and question.has("list"):  # "show it as a chart"
        is_whole = question.has(*FLOWS, *ASKS, "row")
    is_new = question.measures or any(not each.negated for each in question.values)
    return bool(is_a_fragment) and not (is_whole or is_new)


def _is_the_tables_own(mark: Mark) -> bool:
    if mark.match:
        return not mark.match.is_period
    is_a_measure = mark.numbers and (
        mark.whole or not mark.hints or (mark.in_part and mark.has("money"))
    )
    return mark.names_columns and (not mark.senses or bool(is_a_measure))


def _strays(questions: Sequence[Question]) -> list[str]:
    words = [mark.text for each in questions for mark in each.marks if mark.is_stray]
    return [word for word in words if word.isalpha() and word[3:] and not words[_MOST_TYPOS:]]


def _mended(word: str, text: str, scanner: Scanner) -> str | None:
    """For a word that is in no dictionary and is close to one that means something here."""
    table, plain = scanner.table, word.lower()
    texts = [*senses(), *meanings("columns"), *meanings("means"), *MONTHS]
    texts += [table.topic, *(column.key for column in table.columns)]
    texts += [column.text[:200_000] for column in table.of_kind("text")]
    known = sorted({each for each in " ".join(texts).split() if each[0] == plain[0]} - {plain})
    if not (close := get_close_matches(plain, known, 5, 0.75)) or plain in dictionary():
        return None
    slips = dictionary().edit_distance_1(plain)
    far = get_close_matches(plain, close, 1, 0.8) if plain[6:] else []
    near = [each for each in close if each in slips]
    swapped = [each for each in near if sorted(each) == sorted(plain)]
    if not (close := swapped or [each for each in near if max(len(each), len(plain)) > 4] or far):
        return None
    # Where a name would stand, it is not mended into a word of the question.
    is_a_name = re.search(rf"(?i:\b(?:at|from|to|for) {word})|\w (?=[A-Z]){word}", text)
    return None if is_a_name and "filler" in senses().get(close[0], ()) else close[0]
