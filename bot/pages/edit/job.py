"""One wish on its way to becoming one change."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.model.writer import Writer
from bot.pages.colours import Colour
from bot.pages.edit import focus
from bot.pages.edit.errors import EditError, NotFound
from bot.pages.edit.rehearsal import Expectation
from bot.pages.edit.wish import IT as IT
from bot.pages.edit.wish import Wish as Wish
from bot.pages.labels import bare, located, several
from bot.pages.lexicon import pattern, stems
from bot.pages.looks import is_a_look
from bot.pages.outline import Outline
from bot.pages.page import Page
from bot.pages.source import Node, Splice
from bot.pages.target import Target, find, find_within, together, whole_page

MOST_CHOICES = 6

_OF_LETTERS = ("size", "declare", "font")
_MULTIPLES = {"twice": 2, "double": 2, "half": 0.5}


class Ambiguous(Exception):
    """The answer is a place in `choices`. An empty one only holds its place."""

    def __init__(self, question: str, choices: Sequence[str]) -> None:
        super().__init__(question, choices)
        self.question, self.choices = question, choices


@dataclass(frozen=True)
class Change:
    """Splices, what they are meant to do, and how to tell whether they did."""

    splices: Sequence[Splice]
    summary: str  # completes "I …"
    target: Target | None = None  # None when markup is added, moved or removed
    remark: str = ""
    says: str = ""  # text that must then be on show
    paints: Colour | None = None  # must then be in the picture of the target
    moves: bool = False  # something in the target must shift or change size
    shows: Callable[[Page], bool] | None = None  # replaces the test that the page looks different
    keeps_words: bool = False  # not even the spliced text may lose any
    hides: bool = False  # the target is meant to disappear
    rehearse: bool = False  # it shows only when the page is used
    chose_text_colour: bool = False  # so it is not to be adjusted for contrast
    expects: Sequence[Expectation] = ()  # of the rehearsal


@dataclass
class Job:
    outline: Outline
    wish: Wish
    writer: Writer
    last: Target | None
    picks: Iterator[int]  # the user's answers to earlier questions about this message
    material: str = ""  # what "that" means
    on_progress: Callable[[str], object] = str
    region: str = ""  # the person's country, as in "GB"
    attempt: int = 0
    chosen: dict[tuple[int, ...], int] = field(default_factory=dict)  # picks, by what was offered
    guessed: dict[str, Target] = field(default_factory=dict)  # the model's, for words that I lacked
    before: Target | None = None  # what the clause before it changed
    kept: tuple[Node, ...] = ()  # what must stay as it is

    @property
    def page(self) -> Page:
        return self.outline.page

    @cached_property
    def named(self) -> tuple[Node, Node] | None:
        """The item that the request names outside its new words, and the line that names it."""
        wish, said = self.wish, self.wish.said
        is_elsewhere = wish.kind not in ("replace", "remove_text", "remove", "fact")
        for words in filter(None, (wish.value, wish.keep, wish.other * is_elsewhere)):
            said = re.sub(re.escape(words), " ", said, flags=re.I)
        return focus.named_in(self.outline, said)

    @property
    def length(self) -> str:
        """The exact length asked for, as CSS; empty for "50%" or "twice", which are proportions."""
        match = re.search(r"(\d*\.?\d+) ?(?:(pt|rem|em)|px|pixels?)?$", self.wish.value)
        return f"{match[1]}{match[2] or 'px'}" if match else ""

    def factor(self, step: float = 1.25) -> float:
        """The proportion asked for, or else a step up or down; a second attempt is more modest."""
        value, sign = self.wish.value, -1 if self.wish.amount < 0 else 1
        if percent := re.match(r"(\d*\.?\d+) ?(?:%|percent)", value):
            return max(0.1, 1 + sign * float(percent[1]) / 100)
        if times := re.match(r"(\d*\.?\d+) ?(?:x|times)", value):
            return float(max(0.1, float(times[1])) ** sign)
        return _MULTIPLES.get(value) or float(step ** (self.wish.amount / (1 + self.attempt)))

    def seeing(self, page: Page) -> Job:
        """The same job on another look at the same page."""

        def again(target: Target) -> Target:
            nodes = page.source.at_places(node.index for node in target.nodes)
            heading = target.heading and page.source.nodes[target.heading.index]
            return replace(target, nodes=nodes, heading=heading)

        guessed = {phrase: again(target) for phrase, target in self.guessed.items()}
        last, before = (each and again(each) for each in (self.last, self.before))
        return replace(self, outline=Outline(page), last=last, before=before, guessed=guessed)

    def target(self) -> Target:
        if self.wish.where == IT:
            return self.sparing(self.last or whole_page(self.outline))
        if not self.wish.where:
            return whole_page(self.outline)
        target = self.find(self.wish.where)
        is_quoted = target.heading and self.outline.stems_of(target.heading) == stems(
            self.wish.where
        )
        if target.heading and is_quoted and self.wish.kind in _OF_LETTERS:
            target = Target((target.heading,), f"“{self.outline.name(target.heading)}”")
        return self.sparing(target)

    def sparing(self, target: Target) -> Target:
        nodes = tuple(node for node in target.nodes if not self.is_kept(node))
        if target.role == "backdrop" and self.wish.kind not in ("remove", "shade", "colour"):
            raise EditError(_("That picture is a background. I can darken, lighten or remove it."))
        if not nodes:
            raise EditError(_("That is the part that you asked me to keep."))
        return replace(target, nodes=nodes)

    def is_kept(self, node: Node) -> bool:
        return any(kept.holds(node) for kept in self.kept)

    def find(self, phrase: str, *, allow_all: bool = True) -> Target:
        if phrase in self.guessed:
            return self.guessed[phrase]
        plain = pattern("the_others").sub("", phrase) if self.wish.keep else phrase
        if self.before and pattern("what_follows").fullmatch(phrase):
            plain = "the line under it"
        found = find(self.outline, plain, self.last) or self._among_other_words(phrase)
        found = self._in_the_named_item(phrase, found) or found
        if not found:
            text = excerpt(self.wish.as_written(phrase), 40)
            error = NotFound(_("I couldn't find “{text}” on the page.", text=text) + self.hint)
            error.phrase = phrase
            raise error
        return self.choose(found, allow_all=allow_all)

    def choose(self, targets: Sequence[Target], *, allow_all: bool = True) -> Target:
        if len(targets) == 1:
            return targets[0]
        if not self.wish.everywhere and (plain := self._plainly_meant(targets)):
            return plain
        offered = list(targets[:MOST_CHOICES])
        labels = [self._button_label(target, offered) for target in offered]
        if allow_all:
            noun = f"{targets[0].role}s" if targets[0].role else "of them"
            offered.append(together(targets, several(f"all {len(targets)} {noun}", len(targets))))
            labels.append(_("All {count}", count=len(targets)))
            if self.wish.everywhere:
                return offered[-1]
        among = tuple(target.nodes[0].index for target in targets)
        if among not in self.chosen:  # a step may ask for its target more than once
            pick = next(self.picks, None)
            if pick is None or not 0 <= pick < len(offered):
                more = _(
                    "These are the first of {count}; for another, say it again by name.",
                    count=len(targets),
                )
                question = _("Which one do you mean?") + f" {more}" * (len(targets) > MOST_CHOICES)
                raise Ambiguous(question, labels)
            self.chosen[among] = pick
        return offered[self.chosen[among]]

    def confirm(self, question: str, answer: str) -> None:
        """Returns once the user has tapped it."""
        if () not in self.chosen and next(self.picks, None) is None:
            raise Ambiguous(question, [_("Yes: {part}", part=answer)])
        self.chosen[()] = 0

    def in_source(self, nodes: Sequence[Node]) -> Sequence[Node]:
        if any(node.script_text is not None for node in nodes):
            raise EditError(
                _("That part is made by the page's script, so ask me to change the code.")
            )
        return nodes

    @property
    def hint(self) -> str:
        names = [self.outline.name(node, 24) for node in self.outline.role("subheading")[:8]]
        return " " + _("Its sections are: {names}.", names=", ".join(names)) if names else ""

    def _in_the_named_item(self, phrase: str, found: list[Target]) -> list[Target]:
        """In "Ana's job title is …" the title is hers, though the reader marked no more."""
        if not self.named or phrase != self.wish.where or self.wish.everywhere:
            return []
        item, name = self.named
        nodes = [node for target in found for node in target.nodes]
        if any(item.holds(node) or node.holds(item) for node in nodes):
            return []
        inside = find_within(self.outline, phrase, item)
        if [each.nodes for each in inside] == [(name,)] and self.wish.kind == "set_text":
            return find_within(self.outline, "subtitle", item, name)
        return inside

    def _plainly_meant(self, targets: Sequence[Target]) -> Target | None:
        """The one in the item that the request names, or beside what its last clause changed."""
        nodes = [target.nodes[0] for target in targets]
        if self.named:
            item = self.named[0]
            inside = [t for t, n in zip(targets, nodes, strict=True) if item.holds(n)]
            return inside[0] if len(inside) == 1 else None
        at = focus.nearest(self.outline, self.before.nodes[0], nodes) if self.before else None
        return None if at is None else targets[at]

    def _among_other_words(self, phrase: str) -> list[Target]:
        """Chatter is skipped, but not a noun: "the logo in the footer" is never the footer."""
        pieces = pattern("aside").split(phrase)
        found = next(filter(None, (find(self.outline, piece) for piece in pieces[:1])), [])
        if found or self.wish.kind == "remove" or len(phrase.split()) > 3:
            return found
        # "The fancy banner" can only be the banner.
        last_word = find(self.outline, phrase.split()[-1])
        is_landmark = last_word and last_word[0].role in ("header", "hero", "footer", "nav", "logo")
        # So can "the blue button", where there is one button and the screen makes it look green.
        is_landmark = is_landmark or (len(last_word) == 1 and is_a_look(phrase.split()[-2:][0]))
        return last_word if is_landmark and " in " not in phrase else []

    def _button_label(self, target: Target, offered: list[Target]) -> str:
        label = bare(target.label)
        if sum(other.label == target.label for other in offered) == 1:
            return label
        node = target.nodes[0]
        part = self.outline.section_of(node)
        around = self.outline.item_of(node) or (part and part.nodes[0])
        place = ", " + located("in", f"“{self.outline.name(around, 20)}”") if around else ""
        return f"{offered.index(target) + 1}. {label}{place}"
