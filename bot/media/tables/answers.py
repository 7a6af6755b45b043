"""From a file and a question to an exact answer, a question back, or the words left unplaced."""

import gc
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from pathlib import PurePosixPath
from typing import Literal

from bot.core.errors import PocketdeskError
from bot.core.reply import File, excerpt, listed
from bot.media.tables import output
from bot.media.tables.column import Column
from bot.media.tables.doubt import Declined, Doubt, Picks
from bot.media.tables.figures import Figures, compute, difference, gaps, how_counted, left_out
from bot.media.tables.layout import Layout, find_layouts, together
from bot.media.tables.lexicon import PHRASES, key, mentions, root
from bot.media.tables.marks import ASKS, FLOWS
from bot.media.tables.overview import as_text, overview
from bot.media.tables.periods import Calendar, named
from bot.media.tables.question import OUTPUTS, Question
from bot.media.tables.reading import Grip, read
from bot.media.tables.scanning import Scanner
from bot.media.tables.settling import Settler
from bot.media.tables.sheets import read_sheets
from bot.media.tables.table import Table

LONGEST_QUESTION = 400
_MOST_READINGS, _MOST_NAMES = 24, 60
Files = Sequence[tuple[str, bytes]]


@dataclass(frozen=True)
class Answer:
    kind: Literal["figures", "question", "refusal", "talk"]
    """ "talk" wants words, not figures."""
    text: str
    how: str = ""
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a question: under each answer to it, the picks to come back with."""
    unread: Sequence[str] = ()
    names: Sequence[str] = ()
    """With unread words: the columns and values that they could stand for."""
    file: File | None = None
    said: Sequence[str] = ()
    """The question, after those that it follows up."""
    grip: Grip = Grip.NONE
    asks: bool = False
    """It has a word such as "total" or "chart"."""
    names_it: bool = False
    """It has one of the table's columns or values."""
    is_a_ranking: bool = False
    gist: object = field(default=None, repr=False)


@contextmanager
def _quickly() -> Iterator[None]:
    """Rows make no cycles, and looking for them would double the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def read_tables(files: Files) -> list[Table]:
    """Each sheet of each file, but as one where they have the same columns."""
    found: list[tuple[str, Layout]] = []
    for name, data in files:
        layouts = [each for sheet in read_sheets(name, data) for each in find_layouts(name, sheet)]
        if not layouts:
            raise PocketdeskError(f"{name} has no rows of data.")
        layouts = [each for each in layouts if len(each.header) > 1] or layouts
        alike: dict[str, list[Layout]] = {}
        for each in layouts:
            alike.setdefault(key(" ".join(each.header)), []).append(each)
        for group in alike.values():
            whole = group[1:] and together(group, "Sheet")
            found += [(name, each) for each in ([whole] if whole else group)]
    if len(found) == len(files) > 1:
        parts = [replace(layout, name=PurePosixPath(name).stem) for name, layout in found]
        if whole := together(parts, "File"):
            return [Table(listed([name for name, _ in files]), whole)]
    return [
        Table(name, layout if found[1:] else replace(layout, name="")) for name, layout in found
    ]


@_quickly()
def for_a_model(name: str, data: bytes) -> tuple[str, str]:
    return as_text(read_tables([(name, data)]))


@_quickly()
def describe(files: Files) -> str:
    return overview(read_tables(files))


@_quickly()
def answer(
    files: Files, text: str, today: date, earlier: Sequence[str] = (), picks: Mapping[str, str] = {}
) -> Answer:
    """Blocks, so call it through `run_apart`. An empty question asks what is in the table."""
    tables = read_tables(files)
    if not text.strip():
        return Answer("figures", overview(tables))
    if len(text) > LONGEST_QUESTION:
        too_long = f"Ask about a table in up to {LONGEST_QUESTION} characters."
        return Answer("refusal", too_long, grip=Grip.LOOSE, asks=True)
    for name, _ in files:
        text = re.sub(re.escape(name), "the file", text, flags=re.IGNORECASE)
    return _Asking(tables, text, today, earlier).settled(picks)


@dataclass
class _Asking:
    tables: Sequence[Table]
    text: str
    today: date
    earlier: Sequence[str]
    seen: Answer = field(default_factory=lambda: Answer("refusal", ""))
    """What the readings so far have shown of the question."""

    def settled(self, picks: Mapping[str, str]) -> Answer:
        """Asks only about a doubt whose readings give different answers."""
        try:
            found = self._answer(Picks(picks))
        except Doubt as doubt:
            each_way = {option: {**picks, doubt.key: option} for option in doubt.options}
            readings = {o: [*islice(self._readings(each_way[o]), _MOST_READINGS)] for o in each_way}
            live = [o for o in readings if any(each.kind == "figures" for each in readings[o])]
            sound = [o for o in readings if any(each.gist for each in readings[o])]
            offered = live and {"figures": live, "sound": sound, "all": doubt.options}[doubt.counts]
            gists = [[each.gist for each in readings[option]] for option in offered]
            if all(each == gists[0] for each in gists):
                best = live or sorted(readings, key=lambda o: len(readings[o][0].unread))
                return _with_each(self.settled(each_way[best[0]]), [readings[o][0] for o in live])
            found = Answer("question", doubt.question, options={o: each_way[o] for o in offered})
        seen = self.seen
        found = replace(found, said=seen.said, grip=seen.grip, gist=None)
        return replace(found, asks=seen.asks, names_it=seen.names_it)

    def _readings(self, picks: Mapping[str, str]) -> Iterator[Answer]:
        try:
            yield self._answer(Picks(picks), dry=True)
        except Doubt as doubt:
            for option in doubt.options:
                yield from self._readings({**picks, doubt.key: option})

    def _answer(self, picks: Picks, *, dry: bool = False) -> Answer:
        words = f" {key(self.text)} "
        meant = [t for t in self.tables if t.layout.name and f" {key(t.layout.name)} " in words]
        table = picks.choose("Which table do you mean?", {t.name: t for t in meant or self.tables})
        dated = max(table.dated, key=lambda column: _overlap(column, words), default=None)
        is_meant = dated and (_overlap(dated, words) or not mentions(dated.key, "life_dates"))
        is_meant = is_meant or bool(PHRASES.find("life_date", self.text))
        calendar = Calendar(table, dated, self.today, picks) if dated and is_meant else None
        scanner = Scanner(table, calendar, picks)
        try:
            reading = read(self.text, self.earlier, scanner)
            grip = max(self.seen.grip, reading.grip)
            self.seen = replace(self.seen, said=reading.said, grip=grip, asks=reading.asks)
            self.seen = replace(self.seen, names_it=self.seen.names_it or reading.names_it)
            *_, last = questions = reading.questions()
            is_general = last.has("about") or (last.has("versus") and self.tables[1:])
            if is_general and not _has_figures(last):
                return Answer("figures", overview(self.tables))
            settlers = (Settler(each, table, picks, dated, self.today) for each in questions)
            found = [figures for each in settlers for figures in _figures(each)]
        except Declined as refusal:
            return _refusal(table, refusal)
        is_who = bool(last.asked) and not last.has("much", "count")
        wants_a_gap = not questions[1:] and last.has("versus", "minus") and not last.compares
        which = [f"In {table.name}."] * bool(self.tables[1:])
        bars = ["I draw bars only."] * last.has("shape")
        how = " ".join([*which, how_counted(table, found), *reading.typos, *bars])
        file = _file(table, last, found, picks) if last.has(*OUTPUTS) and not dry else None
        lines = [each.heading if file else each.text for each in found]
        text = "\n".join(dict.fromkeys([*lines, *(difference(found) if wants_a_gap else ())]))
        gist, ranks = [_gist(each, is_who) for each in found], bool(found[0].query.order)
        return Answer("figures", text, how, file=file, is_a_ranking=is_who and ranks, gist=gist)


def _with_each(found: Answer, readings: Sequence[Answer]) -> Answer:
    """Readings may agree on who is first and differ in the figure. Each then has its line."""
    if not (found.is_a_ranking and readings[1:]) or found.file:
        return found
    texts = {each.text.rpartition(": ")[2]: each.text for each in [*readings[::-1], found]}
    lines = [found.text, *(text for text in texts.values() if text not in found.text)]
    hows = [found.how, *(each.how for each in readings if each.text in lines[1:])]
    sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(hows))
    return replace(found, text="\n".join(lines), how=" ".join(dict.fromkeys(sentences)))


def _has_figures(question: Question) -> bool:
    return bool(question.filters or question.measures or question.has(*ASKS - {"count"}, *FLOWS))


def _overlap(column: Column, words: str) -> int:
    """How well the words name a column of dates. Money comes in on the day that it is paid."""
    said = {*map(root, words.split())} - {"dat", "on", "of", "in", "at", "by"}
    said |= {"paid", "payment"} if PHRASES.find("paying", words) else set()
    return len({*map(root, column.key.split())} & said)


def _figures(settler: Settler) -> list[Figures]:
    table, queries = settler.table, settler.queries()
    if any(query.rows for query in queries):
        return [compute(table, each) for each in queries if each.rows or each.operation == "total"]
    filters, measure = queries[0].filters, queries[0].measure
    conditions = [measure.how] * bool(measure.how) if measure else []
    where = "; ".join([*conditions, *(each.label for each in filters)])
    days = [*filter(None, settler.days)] if any(each.is_period for each in filters) else []
    covers = f" {table.name} covers {named(min(days), max(days))}." if days else ""
    reason = f"I find no such rows ({where}).{covers}" if where else "I find no such rows."
    reason = " ".join([reason, *gaps(table, queries[0]), *left_out(table)])
    raise Declined(reason, is_sound=len(settler.question.values) == 1)


def _gist(figures: Figures, is_who: bool) -> object:
    """What must be the same for two readings to be one answer."""
    query = figures.query
    if is_who and query.order:
        return [each.label.split(", ")[0] for each in figures.parts]
    sizes = [each.value and abs(each.value) for each in figures.whole + figures.parts]
    if query.operation == "list":
        return [*figures.rows], [each.label for each in figures.parts] if is_who else sizes
    return sizes, [each.label for each in figures.parts if query.by]


def _file(table: Table, question: Question, found: Sequence[Figures], picks: Picks) -> File:
    stem = PurePosixPath(table.name).stem[:60]
    if question.has("chart"):
        return File(f"{stem}.png", output.chart(found), as_picture=True)
    rows = output.rows_of(table, found, picks)
    if question.has("csv"):
        return File(f"{stem} (selection).csv", output.as_csv(rows))
    return File(f"{stem} (selection).xlsx", output.as_workbook(rows))


def _refusal(table: Table, refusal: Declined) -> Answer:
    if not refusal.words:
        talk = Answer("talk", "From a table I work out totals, averages, counts and the like.")
        gist = refusal.is_sound or None
        return Answer("refusal", refusal.reason, gist=gist) if refusal.reason else talk
    words = listed([f"“{excerpt(word, 40)}”" for word in dict.fromkeys(refusal.words)][:5])
    columns = [column for column in table.columns if not column.parts[1:]]
    texts = [c for c in table.of_kind("text") if c.role != "label" and not c.is_flag]
    names = [column.name for column in columns if column.kind == "number"]
    for column in sorted(texts, key=lambda each: len(each.distinct)):
        cells = column.distinct[:_MOST_NAMES]
        names += [excerpt(cell, 40) for cell in cells if re.search(r"[^\W\d]{3}", cell)]
    return Answer(
        "refusal",
        f"I can't place {words} in {table.name}, so I didn't work that out.",
        f"Its columns are {excerpt(listed([column.name for column in columns]), 300)}.",
        unread=refusal.words,
        names=[*dict.fromkeys(names)][:_MOST_NAMES],
    )
