"""Parts that are known by others: "links in the footer", "the line under the title"."""

import re
from dataclasses import replace
from itertools import groupby, takewhile

from bot.core.translation import joined
from bot.pages import labels
from bot.pages.lexicon import is_a_noun, singular, stems
from bot.pages.looks import LARGE, TEXTS, is_a_look, looking
from bot.pages.source import Node
from bot.pages.target.by_role import ByRole
from bot.pages.target.parts import Target, section_target, together
from bot.pages.target.vocabulary import (
    MIDDLE,
    SIDES,
    is_plural,
    role_names,
    telling_of,
)

SCOPE_WORDS = ("in", "inside", "of", "on", "under", "from", "for", "at", "below", "within")
_MORE_WORDS = 3
_AFTER = frozenset({"under", "underneath", "beneath", "below", "after"})
_BEFORE = frozenset({"above", "over", "before"})
_BESIDE = frozenset({"next", "beside"})
_HOLDING = frozenset(
    {"about", "says", "saying", "reads", "called", "named", "titled", "headed", "with"}
    | {"mentioning", "mentions", "starting", "starts", "beginning", "begins", "labelled"}
)


class Finder(ByRole):
    def find(self, words: list[str]) -> list[Target]:
        if (key := tuple(words)) not in self._found:
            self._found[key] = (
                self._headed(words)
                or self._labelled(words)
                or self._sharing_a_noun(words)
                or self._holding(words)
                or self._behind(words)
                or self._listed(words)
                or self._near(words)
                or self._scoped(words)
                or self._phrase(words, None)
            )
        return self._found[key]

    def within(self, words: list[str], scope: Target) -> list[Target]:
        return self._phrase(words, scope)

    def _headed(self, words: list[str]) -> list[Target]:
        """A heading of several words, such as "Get in touch", is a name and not grammar."""
        name = [singular(word) for word in words if word not in ("the", "section", "part", "and")]
        headed = (part for part in self.outline.sections if part.heading and len(name) > 1)
        return [
            section_target(self.outline, part)
            for part in headed
            if part.heading
            and [w for w in self._stems_of(part.heading) if w not in ("the", "and")] == name
        ]

    def _labelled(self, words: list[str]) -> list[Target]:
        """So is any line of several words, such as "Special Item" or "Around the Web"."""
        name = [singular(word) for word in words[words[:1] == ["the"] :]]
        if name[-1:] and name[-1] in ("bit", "part", "one"):
            name.pop()
        if len(name) < 2 or tuple(telling_of(name)) in role_names() or is_plural(words):
            return []
        lines = [node for node in self.outline.all_blocks if self._stems_of(node) == name]
        lines = [node for node in lines if not self.outline.is_in(node, "nav")]
        return [*dict.fromkeys(map(self.around, lines))]

    def _sharing_a_noun(self, words: list[str]) -> list[Target]:
        """ "The Home and About links"."""
        noun = singular(words[-1]) if words else ""
        if "and" not in words[1:-2] or noun == words[-1] or (noun,) not in role_names():
            return []
        at = words.index("and", 1)
        if tuple(telling_of(words[:at])[-1:]) in role_names():
            return []
        return self._listed([*words[:at], noun, *words[at:-1], noun])

    def _listed(self, words: list[str]) -> list[Target]:
        """ "Privacy and Terms in the footer": each of them, in the place that the last names."""
        names = [list(run) for is_joint, run in groupby(words, "and".__eq__) if not is_joint]
        if len(names) < 2 or self._is_one_name(words):
            return []
        last = names[-1]
        at = next((at for at in reversed(range(1, len(last) - 1)) if last[at] in SCOPE_WORDS), 99)
        sides: list[list[Target]] = []
        for name in names:
            if sides and name[0] in ("its", "their"):
                sides.append(self._belonging(name, sides[-1]))
            else:
                placed = self.find(name + last[at:]) if name is not last else []
                sides.append(placed or self.find(name))
        if not all(sides) or any(side[0].is_page for side in sides):
            return []
        label = joined([side[0].label for side in sides])
        return [together([target for side in sides for target in side], label)]

    def _is_one_name(self, words: list[str]) -> bool:
        """As in "the terms and conditions link", where one short line has both."""
        name = [word for word in telling_of(words) if not is_a_noun(word)]
        lines = self._texts(name, None) if name[1:] else []
        is_short = any(len(self._stems_of(n)) <= len(name) + _MORE_WORDS for n in lines)
        return is_short and any(re.search("&| and ", self.outline.source.text(n)) for n in lines)

    def _belonging(self, noun: list[str], owners: list[Target]) -> list[Target]:
        """ "Their headings": inside each owner, else the nearest before it."""
        pool, found = self._phrase(noun, None, each=True), []
        for node in (node for owner in owners for node in owner.nodes):
            inside = [each for each in pool if node.holds(each.nodes[0])]
            found += inside or self._nearest(pool, node, "above")[:1]
        return [together(found, " ".join(noun))] if found else []

    def _behind(self, words: list[str]) -> list[Target]:
        """ "The orange background behind Our Promise" is the nearest painted box around it."""
        at = words.index("behind") if "behind" in words else len(words)
        looks, found = set(filter(is_a_look, words[:at])), []
        for anchor in self.find(words[at + 1 :]) if words[at + 1 :] else []:
            around = (anchor.heading or anchor.nodes[0]).lineage()
            painted = [n for n in around if any(each.alpha == 1 for each in self.page.paint(n))]
            fitting = looking(self.page, painted, looks, "band")
            if looks:  # Cream is an orange too, but not beside a real one.
                fitting.sort(key=lambda node: abs(self.page.paint(node)[0].hsl[2] - 0.5))
            for box in fitting[:1]:
                label = f"{labels.called('strip')} {labels.located('around', anchor.label)}"
                found.append(Target((box,), label, "band"))
        return found

    def _holding(self, words: list[str]) -> list[Target]:
        """ "The post about bees", "the cards with icons"."""
        for at, word in enumerate(words):
            is_a_name = words[at - 1 : at] in ([], ["the"], ["our"], ["my"])  # "the about text"
            if word in _HOLDING and not is_a_name:
                noun = [each for each in words[:at] if each not in ("which", "where")]
                if found := self._with(noun, words[at + 1 :], None) or self._placed(
                    words[at + 1 :]
                ):
                    return found
        return []

    def _placed(self, words: list[str]) -> list[Target]:
        """ "The quote about ice in the orange box"."""
        at = next((at for at, word in enumerate(words) if at and word in SCOPE_WORDS), 0)
        scopes = self.find(words[at + 1 :]) if at else []
        texts = [n for scope in scopes for n in self._texts(telling_of(words[:at]), scope)]
        return [*dict.fromkeys(map(self.around, texts))] if telling_of(words[:at]) else []

    def _near(self, words: list[str]) -> list[Target]:
        """ "The line under the title", "the picture above Prices"."""
        at = next((at for at, w in enumerate(words) if w in _AFTER | _BEFORE | _BESIDE), 0)
        noun, rest = words[:at], [word for word in words[at + 1 :] if word != "to"]
        rest = rest or ["it"]
        if not noun or (is_plural(noun) and words[at] in _AFTER and self._scoped(words)):
            return []
        role, qualifier = self._role(telling_of(noun))
        if is_text := (role in TEXTS and all(map(is_a_look, qualifier))) or not telling_of(noun):
            texts = [
                n for n in self.outline.all_blocks if not self.outline.is_in(n, "button", "nav")
            ]
            texts += self.outline.role("divider") if qualifier and "line" in stems(noun[-1]) else []
            texts = looking(
                self.page, sorted(texts, key=lambda n: n.start), set(qualifier) - LARGE, "text"
            )
            pool = [self._text(node) for node in texts]
        else:
            pool = self._phrase(noun, None, each=True)
        found, anchors = [], [each for each in self.find(rest) if not each.is_page]
        if not (anchors or is_text) and role and len(pool) == 1 and rest != ["it"]:
            return pool  # There is only one, so what it is said to be near settles nothing.
        for anchor in anchors:
            marks = [anchor.heading] if anchor.heading else anchor.nodes
            runs = (self._nearest(pool, mark, words[at]) for mark in marks)
            takes_all = is_plural(noun) or (is_text and role == "text")
            if near := [each for run in runs for each in (run if takes_all else run[:1])]:
                label = f"the {' '.join(telling_of(noun)) or 'text'} {words[at]} {anchor.label}"
                label = labels.several(label.replace(" next ", " next to "), len(near))
                found.append(together(near, label) if near[1:] else near[0])
        return [*dict.fromkeys(found)]

    def _nearest(self, pool: list[Target], mark: Node, way: str) -> list[Target]:
        """The closest on that side, and those that run on from it in the same box."""
        later = [each for each in pool if each.nodes[0].start >= mark.end]
        earlier = [each for each in reversed(pool) if each.nodes[-1].end <= mark.start]
        if way in _BESIDE:
            lineage = [*mark.lineage()]
            return sorted(
                [*later[:1], *earlier[:1]],
                key=lambda each: next(at for at, n in enumerate(lineage) if n.holds(each.nodes[0])),
            )[:1]
        if not (side := later if way in _AFTER else earlier):
            return []
        first, *others = side
        box = first.nodes[0].parent
        box = box.parent if box and box.tag == "li" else box

        def runs_on(each: Target) -> bool:
            return (
                bool(box and box.holds(each.nodes[0])) and each.nodes[0] not in self.outline.levels
            )

        return [first, *takewhile(runs_on, others)]

    def _scoped(self, words: list[str]) -> list[Target]:
        for at, word in enumerate(words):
            noun, place = words[:at], words[at + 1 :]
            if word not in SCOPE_WORDS or not telling_of(noun):
                continue
            side = [each for each in telling_of(place) if each not in ("page", "corner", "site")]
            is_a_side = side and all(each in SIDES or each in MIDDLE for each in side)
            if is_a_side and (side[0], *telling_of(noun)) in role_names():  # "the bar at the top"
                return self._phrase([side[0], *noun], None)
            scopes = dict.fromkeys(self.find(side[:1] if is_a_side else place))
            found = [t for scope in scopes for t in self._phrase(noun, scope)]
            if is_a_side and side[0] == "top" and (side[1:] or not found):
                found = [t for bar in self.find(["nav"]) for t in self._phrase(noun, bar)] or found
            if not (found or is_a_side):
                found = [each for scope in scopes for each in self._under(noun, scope)]
            if is_plural(place) and found[1:] and len(scopes) > 1:
                found = [together(found, labels.several(" ".join(words), len(found)))]
            if found := found or (self._on_side(noun, side[0]) if is_a_side else []):
                return found
        return []

    def _under(self, noun: list[str], scope: Target) -> list[Target]:
        """A small heading stands for all that it is over, and a caption for its small box."""
        heading = next((n for n in scope.nodes[0].lineage() if n in self.outline.levels), None)
        if scope.role == "title":
            return []
        if heading is None:
            box = self.outline.box_around(scope.nodes[0])
            return [] if scope.role else self._phrase(noun, replace(scope, nodes=(box,)))
        return self._phrase(noun, replace(scope, nodes=self.outline.headed_by(heading).nodes))

    def _on_side(self, noun: list[str], side: str) -> list[Target]:
        each = self._phrase(noun, None, each=True)
        if side in MIDDLE:
            ends = ("nav", "header", "hero", "footer")
            each = [t for t in each if not self.outline.is_in(t.nodes[0], *ends)]
            return (
                each[1:2] if len(each) == 3 and not is_plural(noun) else self._as_asked(noun, each)
            )
        if side in ("left", "right") and len({t.nodes[0].depth for t in each}) > 1:
            return self._as_asked(noun, each)  # They are not one row, so their order says nothing.
        found = each[SIDES[side] :][:1]
        if found and is_plural(noun):
            part, depth = self.outline.section_of(found[0].nodes[0]), found[0].nodes[0].depth
            found = [
                t
                for t in each
                if (self.outline.section_of(t.nodes[0]), t.nodes[0].depth) == (part, depth)
            ]
        return self._as_asked(noun, found)
