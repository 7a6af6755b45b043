"""What a request needs to know of the page, to settle what its words mean there."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from bot.pages.edit import focus, neighbours, restating
from bot.pages.edit.fields import literal
from bot.pages.edit.giving import Giving
from bot.pages.edit.rows import rows_on
from bot.pages.edit.text_search import occurrences
from bot.pages.edit.widgets import widget_named
from bot.pages.edit.wish import IT, Wish
from bot.pages.facts import Kind
from bot.pages.lexicon import idle_words, says, stems, words_of
from bot.pages.outline import Outline
from bot.pages.source import Node
from bot.pages.target import find, role_names
from bot.pages.target.loosely import resembling

_A_LINE, _A_SLIP = 90, 0.7
_BYLINE = re.compile(r"(?:^By|\d by|(?i:posted|written) by) ([A-Z]\w+(?: [A-Z]\w+){0,2})")


@dataclass(frozen=True)
class Glance:
    outline: Outline

    def role(self, phrase: str) -> str | None:
        """Of the part that it names; None if it names none."""
        found = find(self.outline, phrase) if phrase else []
        return found[0].role if found else None

    def is_role(self, phrase: str) -> bool:
        """ "The menu" is a part even where the page has that word."""
        return (bare := re.sub("^[Tt]he ", "", phrase)).islower() and tuple(
            stems(bare)
        ) in role_names()

    def says(self, words: str) -> bool:
        return bool(occurrences(self.outline.source, words))

    def has_line(self, words: str) -> bool:
        """Whether they are all of a heading, a label or another piece of text."""
        return any(self.outline.stems_of(node) == stems(words) for node in self._lines(words))

    def is_quoted_by(self, part: str, new: str) -> bool:
        """Whether a part's name is itself the words to change, and not a way to point at a line."""
        words = literal(part)
        if not self.says(words) or self.has_line(words) or words != part.removeprefix("the "):
            return self.says(words)
        if self.begins_a_name(words) and new.lower().startswith(f"{words.lower()} "):
            return False
        if stems(words) in map(stems, self.outline.page.worded.values()):
            return True  # They have a tag of their own inside the line.
        is_a_name = self.role(part) == "item" or any(
            n in self.outline.levels for n in self._lines(words)
        )
        return not (is_a_name and (words != part or new.startswith(f"{words} ")))

    def is_a_piece(self, words: str, place: str) -> bool:
        """Whether they are only some of the one line that is named, or of a row of words."""
        source, lines = self.outline.source, self._lines(words)
        if not lines or self.has_line(words):
            return False
        named = [n for t in find(self.outline, place)[:1] for n in self.outline.blocks(t.nodes)]
        is_the_line = len(named) == 1 and named[0] in lines and len(source.text(named[0])) < _A_LINE
        rows = (re.split(" [·|•] ", source.own_text(line)) for line in lines)
        return is_the_line or any(row[1:] and stems(words) in map(stems, row) for row in rows)

    def byline(self, part: str) -> str:
        """The name after the page's one "by", if the part is its author."""
        lines = map(
            self.outline.source.text, self.outline.all_blocks if says("author", part) else ()
        )
        names = {found[1] for line in lines if (found := _BYLINE.search(line))}
        return names.pop() if len(names) == 1 else ""

    def misspelt(self, name: str, new: str) -> str:
        """The other word of a name's own line that the new one is a letter or two from."""
        lines = self._lines(name) if name and " " not in new else []
        words = self.outline.source.text(lines[0]).split() if len(lines) == 1 else []
        others = [word for word in words if word not in name.split() and word != new]
        is_a_name = new.istitle() and name.istitle() and len(words) == 2
        return "".join(get_close_matches(new, others, 1, _A_SLIP)) if is_a_name else ""

    def named_before(self, phrase: str, said: str) -> str:
        """For "that icon", the one thing on the page that the words before it name."""
        words = [word for word in words_of(said.partition(phrase)[0]) if word not in idle_words()]
        noun, found = " icon" * phrase.endswith(" icon"), dict[object, str]()
        for length in (2, 1):
            for name in (" ".join(words[at : at + length]) + noun for at in range(len(words[:12]))):
                for each in (one := find(self.outline, name))[: len(one) == 1]:
                    if each.role not in ("", "page", "text"):
                        found.setdefault(each.nodes, name)
        return next(iter(found.values())) if len(found) == 1 else ""

    def begins_a_name(self, word: str) -> bool:
        """Whether it is only ever the first of a line's two words with capitals."""
        lines = [self.outline.source.text(line).split() for line in self._lines(word)]
        return len(lines) == 1 and all(
            len(words) == 2 and words[0].lower() == word.lower() and words[1].istitle()
            for words in lines
        )

    def is_among_links(self, place: str) -> bool:
        return any(neighbours.links_at(self.outline, t) for t in find(self.outline, place)[:1])

    def has_rows(self) -> bool:
        return bool(rows_on(self.outline, Kind.PRICE))

    def labels_in(self, said: str) -> list[str]:
        """The page's lines whose words it has, in their order and in any number."""
        words, outline = f" {' '.join(stems(said))} ", self.outline
        lines = (n for n in outline.all_blocks if set(outline.stems_of(n)) - idle_words())
        found = (n for n in lines if f" {' '.join(outline.stems_of(n))} " in words)
        return [*dict.fromkeys(map(outline.source.text, found))]

    def has_label(self, words: str) -> bool:
        """Whether they stand before a colon and a value."""
        texts = (self.outline.source.text(node) for node in self._lines(words))
        return any(f"{words}: ".lower() in text.lower() for text in texts)

    def says_in(self, words: str, phrase: str) -> bool:
        """Whether they stand in the part that the phrase names, and elsewhere too."""
        named = focus.named_in(self.outline, phrase)
        nodes = [named[0]] if named else [n for t in find(self.outline, phrase) for n in t.nodes]
        source = self.outline.source
        return bool(nodes and nodes[0].index and occurrences(source, words, nodes))

    def line_like(self, name: str, new: str) -> str:
        """In the item of that name, the other line that the new words grew out of."""
        if not (named := focus.named_in(self.outline, name)):
            return ""
        line = restating.most_alike(self.outline, self.outline.blocks(named[:1]), new)
        return self.outline.source.text(line) if line and line is not named[1] else ""

    def restated(self, said: str) -> restating.Restated | None:
        return restating.restated(self.outline, said)

    def _lines(self, words: str) -> list[Node]:
        source = self.outline.source
        spans = occurrences(source, words, [source.body])[:20]
        return [self.outline.block(source.node_at(start)) for start, end in spans]

    def has_row(self, name: str) -> bool:
        """Whether a price is for exactly that."""
        return any(stems(row.name) == stems(name) for row in rows_on(self.outline, Kind.PRICE))

    def bears_out(self, wish: Wish) -> bool:
        """Whether what it names is on the page, so that it can hardly be about anything else."""
        if wish.kind in ("replace", "remove_text", "set_value"):
            return self.says(wish.other)
        if wish.kind == "restate":
            return focus.named_in(self.outline, wish.said) is not None
        if wish.doubted or (
            wish.kind in ("move", "swap") and wish.other and self.role(wish.other) is None
        ):
            return False
        if wish.kind == "recolour" or wish.where in ("", IT):
            return wish.kind == "recolour"
        if (role := self.role(wish.where)) is None:
            like = resembling(self.outline, wish.where)
            return bool(like and like.is_plain and wish.kind != "add")
        return role not in ("page", "text", "list")

    def giving(self, said: str) -> Giving:
        return Giving(self.outline, said)

    def widget(self, phrase: str) -> str | None:
        return widget_named(phrase)
