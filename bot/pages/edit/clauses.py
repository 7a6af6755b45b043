"""From a message to its wishes: cut it into clauses, and read each in the light of the last."""

import re
from dataclasses import replace
from functools import cache, partial

from bot.pages.edit.job import IT, Wish
from bot.pages.edit.parse import CARRIES_WORDS, placed, read_clause, trimmed
from bot.pages.edit.parse_style import style_wishes
from bot.pages.lexicon import pattern, says
from bot.pages.outline import Outline
from bot.pages.target import find

_NEVER_CUT = ("quoted", "hours", "date", "black_and_white")
_USUALLY_FOR_THE_PAGE = ("corners", "shadow", "spacing", "font")
_MOST_CLAUSES = 20
# What may be read in search of the cuts, in characters, with a charge for each reading.
_PATIENCE, _EACH_READING = 6000, 80


def wishes_in(outline: Outline, message: str) -> list[Wish]:
    """Empty when it has none, or far too many."""
    cutter = _Cutter(outline)
    wishes: list[Wish] = []
    clauses = cutter.clauses(trimmed(message))
    for clause in clauses if len(clauses) <= _MOST_CLAUSES else ():
        for wish in map(partial(placed, outline), cutter.read(clause)):
            wishes[-1:] = _in_sequence(wishes[-1], wish) if wishes else [wish]
    # Text colours are judged against their background, so the page's is painted first.
    return sorted(wishes, key=lambda w: not (w.detail == "background" and w.where in ("", "page")))


def _in_sequence(before: Wish, wish: Wish) -> list[Wish]:
    if before.kind == "recolour" and not before.value and (wish.kind, wish.where) == ("colour", IT):
        return [replace(before, value=wish.value)]  # "I hate the pink, make it blue"
    same_matter = wish.kind == before.kind and wish.kind not in (*CARRIES_WORDS, "declare", "fact")
    other_aspect = wish.other or (wish.kind == "colour" and wish.detail != before.detail)
    if same_matter and wish.where in (IT, before.where) and not other_aspect:
        return [replace(wish, where=before.where)]  # "it's too small, make it bigger"
    if same_matter and wish.kind == "colour" and wish.where == "text" != before.where:
        return [before, replace(wish, where=IT, detail="text")]  # "black, and the text white"
    runs_on = before.where and not wish.where and not pattern("verb").match(wish.said)
    if runs_on and (wish.kind in _USUALLY_FOR_THE_PAGE):
        return [before, replace(wish, where=IT)]  # "green buttons, square corners"
    return [before, wish]


class _Cutter:
    """Cuts at "and" and the like, but only between two things that are each a change.

    Once its patience is spent, it cuts before each verb and nowhere else."""

    def __init__(self, outline: Outline) -> None:
        self.find = partial(find, outline)
        self.read = cache(self._read)
        self._outline, self._patience = outline, _PATIENCE

    def _read(self, clause: str) -> list[Wish]:
        self._patience -= len(clause) + _EACH_READING
        return read_clause(self._outline, clause)

    def clauses(self, message: str) -> list[str]:
        whole = [match.span() for name in _NEVER_CUT for match in pattern(name).finditer(message)]
        joints = [joint.span() for joint in pattern("joint").finditer(message)]
        joints = [joint for joint in joints if not any(a < joint[0] < b for a, b in whole)]
        ends = [*(start for start, _ in joints[1:]), len(message)]
        clauses, start = [], 0
        for (cut, resume), end in zip(joints, ends, strict=False):
            piece = trimmed(message[resume:end])
            if not self._may_be_a_change(piece):
                continue
            current, rest = trimmed(message[start:cut]), message[resume:]
            is_spent = self._patience < 0 and says("verb", piece)
            if is_spent or (self._is_whole(current) and self._starts_afresh(current, piece, rest)):
                clauses.append(current)
                start = resume
        clauses.append(trimmed(message[start:]))
        return [clause for clause in clauses if clause and not pattern("leave_alone").match(clause)]

    def _may_be_a_change(self, piece: str) -> bool:
        """Asked first, so that a long text is not read again at each of its commas."""
        if says("verb", piece):
            return True
        if not piece or self._patience < 0:
            return False
        return self.read(piece)[0].kind != "open" or bool(self.find(piece))

    def _is_whole(self, clause: str) -> bool:
        if pattern("leave_alone").match(clause):
            return True
        if not clause or re.match(r"(?i)(?:swap|exchange) (?!.* (?:and|with|for) )", clause):
            return False
        only_names = self.find(pattern("verb").sub("", clause))  # "make the header", and…
        if only_names and not style_wishes(clause) and not pattern("remove").search(clause):
            return False
        return self.read(clause)[0].kind != "open" or bool(pattern("verb").match(clause))

    def _starts_afresh(self, current: str, piece: str, rest: str) -> bool:
        before = self.read(current)[0].kind
        if before == "script" and not pattern("verb").match(current):
            return False  # "when I tap it, make it red" is one thought
        if before == "reword" and re.match(r"(?i)make (?:it|them) ", piece):
            return bool(style_wishes(piece))  # and so is "rewrite it, make it funny"
        if pattern("verb").match(piece):
            return True
        wish = self.read(piece)[0]
        if before in CARRIES_WORDS:  # the given words may themselves hold an "and"
            names_a_part = wish.where not in ("", IT) and self.find(wish.where)
            replaces_too = before == "replace" and wish.kind in ("replace", "fact")
            return wish.kind != "open" and bool(names_a_part or replaces_too)
        shares_a_style = self.find(piece) and style_wishes(rest) and style_wishes(current)
        return wish.kind != "open" or bool(shares_a_style)
