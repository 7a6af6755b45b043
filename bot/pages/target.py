"""Which part of a page a phrase means: "the header", "second card", "links in the footer"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from bot.core.translation import _, joined
from bot.pages import labels
from bot.pages.lexicon import idle_words, listed, respelled, singular, stems, table, words_of
from bot.pages.looks import BOXES, LARGE, TEXTS, is_a_look, looking
from bot.pages.outline import Outline, Part
from bot.pages.source import Node, outermost

_SCOPE_WORDS = ("in", "inside", "of", "on", "under", "from", "for", "at", "below", "within")
_ALL_WORDS = frozenset({"all", "every", "each", "both"})
_UNNAMEABLE = frozenset({"except", "apart", "besides", "unless"})
_PLURAL_ROLES = {
    "title": "heading",
    "name": "heading",
    "header": "heading",
    "subtitle": "subheading",
}
_MOST_WORDS = 20
_AFTER = frozenset({"under", "underneath", "beneath", "below", "after"})
_BEFORE = frozenset({"above", "over", "before"})
_BESIDE = frozenset({"next", "beside"})
_HOLDING = frozenset(
    {"about", "says", "saying", "reads", "called", "named", "titled", "headed", "with"}
    | {"mentioning", "mentions", "starting", "starts", "beginning", "begins", "labelled"}
)
_ANYTHING = frozenset({"bit", "part", "thing", "one", "bits", "parts"})
_SIDES = {"top": 0, "start": 0, "beginning": 0, "left": 0, "bottom": -1, "end": -1, "right": -1}
_MIDDLE = frozenset({"middle", "center", "centre"})
_OF_THE_SITE = frozenset({"business", "company", "shop", "blog", "club", "restaurant", "cafe"})


@dataclass(frozen=True)
class Target:
    nodes: tuple[Node, ...]
    label: str  # as in "made … blue"
    role: str = ""
    heading: Node | None = None  # of a section or an item

    @property
    def is_page(self) -> bool:
        return self.nodes[0].index == 0


def find(outline: Outline, phrase: str, it: Target | None = None) -> list[Target]:
    """What the phrase could mean: nothing, one target, or several to choose from."""
    words = words_of(phrase)
    if len(words) > _MOST_WORDS or _UNNAMEABLE.intersection(words):
        return []
    finder = _Finder(outline, it=it)
    return finder.find(words) or finder.find(words_of(respelled(phrase)))


def mentioned(outline: Outline, text: str) -> list[Target]:
    """The part that the longest run of words in a looser sentence names."""
    words, finder = words_of(respelled(text))[:40], _Finder(outline, strict=True)
    if _UNNAMEABLE.intersection(words):
        return []
    idle = idle_words() - {"about"}
    for length in range(min(len(words), 7), 0, -1):
        runs = [words[at : at + length] for at in range(len(words) - length + 1)]
        runs = [run for run in runs if idle.isdisjoint((run[0], run[-1]))]
        found = list(filter(None, map(finder.find, runs)))
        if found:
            return min(found, key=lambda targets: (targets[0].is_page, len(targets)))
    return []


def whole_page(outline: Outline) -> Target:
    return Target((outline.page.body,), _("the page"), "page")


def together(targets: Sequence[Target], label: str) -> Target:
    roles = {target.role for target in targets}
    nodes = dict.fromkeys(node for target in targets for node in target.nodes)
    return Target(tuple(nodes), label, roles.pop() if len(roles) == 1 else "")


def section_target(outline: Outline, part: Part) -> Target:
    name = outline.name(part.heading or part.nodes[0])
    return Target(part.nodes, labels.named(name, "section"), "section", part.heading)


def same_topic(words: Sequence[str]) -> list[list[str]]:
    """The stems of every name for the kind of section that `words` name."""
    each = [_topics().get((word,), []) for word in words]  # "newsletter signup" says it twice
    is_one_topic = len(each) > 1 and all(names == each[0] for names in each)
    return _topics().get(tuple(words), each[0] if is_one_topic else [])


@cache
def _topics() -> dict[tuple[str, ...], list[list[str]]]:
    found: dict[tuple[str, ...], list[list[str]]] = {}
    for topic in table("words")["topics"]:
        names = [stems(name) for name in listed(topic)]
        for telling in {tuple(_telling(name)) for name in names}:
            found.setdefault(telling, []).extend(names)
    return found


def names_a_topic(text: str) -> bool:
    """Whether it is a usual kind of section, such as "some reviews"."""
    words = _telling(words_of(text))
    return bool(words and (same_topic(words) or same_topic(words[-1:])))


@cache
def role_names() -> dict[tuple[str, ...], str]:
    roles = table("words")["roles"].items()
    return {tuple(stems(name)): role for role, about in roles for name in listed(about["words"])}


def _telling(words: Iterable[str]) -> list[str]:
    words = list(words)
    telling = [singular(word) for word in words if word not in idle_words()]
    # "About" names a section only when it comes first, as in "the about text".
    first = next((word for word in words if word == "about" or word not in idle_words()), "")
    return ["about", *telling] if first == "about" else telling


class _Finder:
    def __init__(self, outline: Outline, *, strict: bool = False, it: Target | None = None) -> None:
        self.outline, self.page, self._stems_of = outline, outline.page, outline.stems_of
        self.strict = strict  # a word in passing may name a part, but not just occur in its text
        self._found: dict[tuple[str, ...], list[Target]] = {("it",): [it]} if it else {}

    def find(self, words: list[str]) -> list[Target]:
        if (key := tuple(words)) not in self._found:
            self._found[key] = (
                self._headed(words)
                or self._holding(words)
                or self._near(words)
                or self._scoped(words)
                or self._phrase(words, None)
                or self._joined(words)
            )
        return self._found[key]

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

    def _joined(self, words: list[str]) -> list[Target]:
        if "and" not in words:
            return []
        at = words.index("and")
        sides = [self.find(words[:at]), self.find(words[at + 1 :])]
        if not all(sides):
            return []
        label = joined([side[0].label for side in sides])
        return [together([target for side in sides for target in side], label)]

    def _holding(self, words: list[str]) -> list[Target]:
        """ "The post about bees", "the cards with icons"."""
        for at, word in enumerate(words):
            is_a_name = words[at - 1 : at] in ([], ["the"], ["our"], ["my"])  # "the about text"
            if word in _HOLDING and not is_a_name:
                noun = [each for each in words[:at] if each not in ("which", "where")]
                if found := self._with(noun, words[at + 1 :], None):
                    return found
        return []

    def _with(self, noun: list[str], content: list[str], scope: Target | None) -> list[Target]:
        kind, said = _telling(noun), _telling(content)
        texts = self._texts(said, scope) if said else []
        if self._role(kind)[0] in TEXTS:
            return [self._text(node) for node in texts]
        inner = texts or [n for t in self.find(content) if not t.is_page for n in t.nodes]
        if not kind or kind[-1] in _units():
            found = [self._unit(node) if kind else self._around(node) for node in inner]
        else:
            above = {node for each in inner for node in each.lineage()}
            found = [t for t in self._phrase(noun, scope, each=True) if above & set(t.nodes)]
        return self._as_asked(noun, [*dict.fromkeys(found)])

    def _near(self, words: list[str]) -> list[Target]:
        """ "The line under the title", "the picture above Prices"."""
        at = next((at for at, w in enumerate(words) if w in _AFTER | _BEFORE | _BESIDE), 0)
        noun, rest = words[:at], [word for word in words[at + 1 :] if word != "to"]
        if not noun or (_is_plural(noun) and words[at] in _AFTER and self._scoped(words)):
            return []
        role, qualifier = self._role(_telling(noun))
        if is_text := (role in TEXTS and all(map(is_a_look, qualifier))) or not _telling(noun):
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
        found = []
        for anchor in (each for each in self.find(rest) if not each.is_page):
            marks = [anchor.heading] if anchor.heading else anchor.nodes
            runs = (self._nearest(pool, mark, words[at]) for mark in marks)
            takes_all = _is_plural(noun) or (is_text and role == "text")
            if near := [each for run in runs for each in (run if takes_all else run[:1])]:
                label = f"the {' '.join(_telling(noun)) or 'text'} {words[at]} {anchor.label}"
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
            if word not in _SCOPE_WORDS or not _telling(noun):
                continue
            side = [each for each in _telling(place) if each not in ("page", "corner", "site")]
            is_a_side = side and all(each in _SIDES or each in _MIDDLE for each in side)
            if is_a_side and (side[0], *_telling(noun)) in role_names():  # "the bar at the top"
                return self._phrase([side[0], *noun], None)
            scopes = dict.fromkeys(self.find(side[:1] if is_a_side else place))
            found = [t for scope in scopes for t in self._phrase(noun, scope)]
            if is_a_side and side[0] == "top" and (side[1:] or not found):
                found = [t for bar in self.find(["nav"]) for t in self._phrase(noun, bar)] or found
            if found := found or (self._on_side(noun, side[0]) if is_a_side else []):
                return found
        return []

    def _on_side(self, noun: list[str], side: str) -> list[Target]:
        each = self._phrase(noun, None, each=True)
        if side in _MIDDLE:
            ends = ("nav", "header", "hero", "footer")
            each = [t for t in each if not self.outline.is_in(t.nodes[0], *ends)]
            return (
                each[1:2] if len(each) == 3 and not _is_plural(noun) else self._as_asked(noun, each)
            )
        if side in ("left", "right") and len({t.nodes[0].depth for t in each}) > 1:
            return self._as_asked(noun, each)  # They are not one row, so their order says nothing.
        found = each[_SIDES[side] :][:1]
        if found and _is_plural(noun):
            part, depth = self.outline.section_of(found[0].nodes[0]), found[0].nodes[0].depth
            found = [
                t
                for t in each
                if (self.outline.section_of(t.nodes[0]), t.nodes[0].depth) == (part, depth)
            ]
        return self._as_asked(noun, found)

    def _as_asked(self, noun: list[str], found: list[Target]) -> list[Target]:
        if _is_plural(noun) and found[1:]:
            return [together(found, labels.several(f"the {len(found)} {noun[-1]}", len(found)))]
        return found

    def _role(self, telling: list[str]) -> tuple[str, list[str]]:
        """The role that the words end in, and those before it."""
        length = next((n for n in (3, 2, 1) if tuple(telling[-n:]) in role_names()), 0)
        if not length:
            return "", telling
        return role_names()[tuple(telling[-length:])], telling[:-length]

    def _phrase(self, words: list[str], scope: Target | None, each: bool = False) -> list[Target]:
        """With `each`, one target for every such thing, whether or not the words are plural."""
        telling = _telling(words)
        if not telling:
            return []
        scope = None if scope and scope.is_page else scope
        plural = _is_plural(words) and not each
        role, qualifier = self._role(telling)
        if telling[:2] == ["line", "between"]:
            role, qualifier = "divider", []
        if not scope and (not role or telling == ["menu"]) and (found := self._sections(telling)):
            return found
        if role and telling[1:] and (found := self._by_name(telling, scope, plural, role)):
            return found  # The page has a class of that very name, such as "post-title".
        if not role and _ANYTHING & set(words) and all(map(is_a_look, telling)):
            role = "band"
        if (
            telling[-1] == "subheading"
            and not (plural or qualifier)
            and self.outline.role("subtitle")
        ):
            role = "subtitle"
        role = _PLURAL_ROLES.get(role, role) if _is_plural(words) else role
        if role and (found := self._in_role(role, qualifier, scope, plural, each)):
            return found
        if telling[0] in table("words")["ordinals"] and (found := self._nth(telling, scope)):
            return found
        found = [] if scope else self._sections(telling)
        found = found or self._by_name(telling, scope, plural) or self._by_text(telling, scope)
        if found or self.strict or not (role or telling[-1] in _units()):
            return found
        if telling[1:]:  # "the DVD row"
            return self._with(words[-1:], words[:-1], scope)
        return self._offer(
            self._called_units(telling[0], scope), telling[0], scope, plural, some=True
        )

    def _nth(self, words: list[str], scope: Target | None) -> list[Target]:
        """ "The last product": one of those so named, or of the items in such a section."""
        parts = self._sections(words[1:])
        items = self._in_role("item", [], parts[0], plural=False) if parts else []
        items = items or [*map(self._unit, self._called_units(words[-1], scope))]
        found = items or self._by_name(words[1:], scope, plural=False) if words[1:] else []
        return found[table("words")["ordinals"][words[0]] :][:1]

    def _called_units(self, noun: str, scope: Target | None) -> list[Node]:
        """The items or sections that are posts, say, by their class or by having a price."""
        outline = self.outline
        if noun not in _units():
            return []
        units = [*outline.role("item"), *(part.nodes[0] for part in outline.sections)]
        found = [
            unit
            for unit in units
            if any(noun in name for n in (unit, *unit.children[:1]) for name in outline.names[n])
        ]
        if not found and noun in listed(table("words")["priced"]):
            priced = {above for price in outline.role("price") for above in price.lineage()}
            found = [unit for unit in outline.role("item") or units if unit in priced]
        return [node for node in found if _lies_in(node, scope)]

    def _in_role(
        self,
        role: str,
        qualifier: list[str],
        scope: Target | None,
        plural: bool,
        each: bool = False,
    ) -> list[Target]:
        ordinals = table("words")["ordinals"]
        if qualifier and (qualifier[0] in ordinals or qualifier[0] in _MIDDLE):
            return self._by_position(role, qualifier, scope, plural)
        if role == "section" and (found := self._sections(qualifier)):
            return found
        if not qualifier:
            if role == "section":
                return self._all_sections(plural)
            if role == "image" and not self._nodes_in(role, scope, plural):
                role = "backdrop"
            nodes = self._nodes_in(role, scope, plural or each)
            return self._offer(nodes, role, scope, plural, some=each and len(nodes) > 1)
        pool = self._pool(role, scope)
        is_of_several = plural and (
            qualifier[0] in table("words")["counts"] or qualifier[-1] in _units()
        )
        if not is_of_several and (called := self._called(role, qualifier, scope, plural)):
            return called
        looks = set(filter(is_a_look, qualifier))
        if looks and (rest := [word for word in qualifier if word not in looks]):
            pool = [n for t in self._in_role(role, rest, scope, True) for n in t.nodes]
        elif not looks:
            units = self._called_units(" ".join(qualifier), scope)
            places = [*map(self._unit, units)] or self.find(qualifier)
            is_the_sites = _OF_THE_SITE.issuperset(qualifier) and role in ("name", "logo", "title")
            is_of_divs = not places and (qualifier, role) == (["list"], "item")
            if is_the_sites or is_of_divs:
                places = [whole_page(self.outline)]
            found = [
                each
                for place in places
                for each in self._in_role(role, [], None if place.is_page else place, plural)
                if _lies_in(each.nodes[0], scope)
            ]
            label = labels.several(f"the {' '.join(qualifier)} {role}s", len(found))
            return [together(found, label)] if plural and len(found) > 1 else found
        fitting = looking(self.page, pool, looks, role)
        if role in BOXES and not fitting:
            role, fitting = "band", looking(self.page, self._pool("band", scope), looks, "band")
        if role == "text":
            texts = [*map(self._text, fitting)]
            label = labels.several(f"the {' '.join(qualifier)} text", len(texts))
            return [together(texts, label)] if texts[1:] else texts
        return self._offer(fitting, role, None, plural, some=True)

    def _called(
        self, role: str, words: list[str], scope: Target | None, plural: bool
    ) -> list[Target]:
        """Those with such words or name. "The email box" may be a field, and a logo a picture."""
        if role in ("header", "hero", "footer", "page", "text", "section"):
            return []
        for kind in (role, *{"card": ["input"], "logo": ["image"]}.get(role, [])):
            if called := [n for n in self._pool(kind, scope) if self._is_called(n, words)]:
                leading = [n for n in called if _telling(self._stems_of(n))[: len(words)] == words]
                shown = [] if plural else [*filter(self.page.shows, leading)]
                return self._offer(shown or called, kind, None, plural, some=True)
        return []

    def _by_position(
        self, role: str, qualifier: list[str], scope: Target | None, plural: bool
    ) -> list[Target]:
        word, *rest = qualifier
        if plural and (count := table("words")["counts"].get("".join(rest[:1]))):  # "the last two"
            found = self._in_role(role, rest[1:], scope, plural=False)
            found = found[:count] if table("words")["ordinals"].get(word) == 0 else found[-count:]
            label = labels.several(f"the {word} {rest[0]} {role}s", len(found))
            return [together(found, label)] if found else []
        if word in _SIDES and role in ("text", "link", "icon") and (place := self.find([word])):
            return self._in_role(role, rest, place[0], plural)
        found = self._in_role(role, rest, scope, plural=False, each=True)
        # Nobody counts the tagline, or the menu's button.
        if role == "paragraph" or word == "main":
            apart = "header" if role == "paragraph" else "nav"
            found = [t for t in found if not self.outline.is_in(t.nodes[0], apart)] or found
        if word in _MIDDLE:
            return found[1:2] if len(found) == 3 else found
        return found[table("words")["ordinals"][word] :][:1]

    def _pool(self, role: str, scope: Target | None) -> list[Node]:
        """All that a describing word may choose among."""
        if role == "text":
            return self.outline.blocks(scope.nodes) if scope else self.outline.all_blocks
        if scope:
            return self._nodes_in(role, scope, plural=True)
        return [] if role == "page" else self.outline.role(role)

    def _nodes_in(self, role: str, scope: Target | None, plural: bool) -> list[Node]:
        outline = self.outline
        if scope is None:
            return self._usual(
                role, outline.role("title" if role == "heading" and not plural else role)
            )
        found = outline.within(role, scope.nodes)
        if role == "card" and not found and scope.role == "section" and plural:
            return outline.within("item", scope.nodes)
        if role in ("text", "page", "card") and not found:
            return list(scope.nodes)
        if role in ("title", "header", "heading", "subheading") or (role == "name" and not found):
            headings = outline.within("heading", scope.nodes) or outline.blocks(scope.nodes)[:1]
            own = [node for node in headings if node is not scope.heading]
            return (own or headings) if plural else headings[:1]
        if role in ("subtitle", "intro", "paragraph") and not found:
            texts = [
                n for n in outline.blocks(scope.nodes) if not outline.is_in(n, "button", "nav")
            ]
            texts = [node for node in texts if node not in (scope.heading, outline.first("title"))]
            return texts if role == "paragraph" else texts[:1]
        if role == "item" and not found:  # of a menu
            return self._usual("link", outline.within("link", scope.nodes))
        return self._usual(role, found)

    def _usual(self, role: str, nodes: list[Node]) -> list[Node]:
        outside = table("words")["roles"][role].get("outside", ())
        return [node for node in nodes if not self.outline.is_in(node, *outside)] or nodes

    def _offer(
        self, nodes: list[Node], role: str, scope: Target | None, plural: bool, some: bool = False
    ) -> list[Target]:
        """All of `nodes` as one target, or each as a choice when only one was asked for."""
        about = table("words")["roles"].get(role, {})
        noun = listed(about["words"])[0] if about else role
        place = " " + labels.located("in", scope.label) if scope else ""
        visible = [node for node in nodes if self.page.shows(node)] or nodes
        if not nodes:
            return []
        if role == "text" or role == "page":
            return [
                Target(
                    tuple(nodes),
                    labels.called(noun) + place,
                    role,
                    scope.heading if scope else None,
                )
            ]
        if len(nodes) > 1 and (plural or (about.get("count") == "all" and not some)):
            return [Target(tuple(nodes), labels.called(noun, plural=True) + place, role)]
        if about.get("count") == "one" or (len(visible) == 1 and not some):
            return [Target((visible[0],), labels.called(noun) + place, role)]
        return [Target((n,), labels.named(self.outline.name(n), noun), role) for n in visible]

    def _all_sections(self, plural: bool) -> list[Target]:
        each = [section_target(self.outline, part) for part in self.outline.sections]
        return [together(each, _("the sections"))] if plural and each else each

    def _sections(self, words: list[str]) -> list[Target]:
        def score(part: Part) -> int:
            if not words:
                return 0
            heading = self._stems_of(part.heading) if part.heading else []
            names = self.outline.names[part.nodes[0]][1:]
            names = [[word for word in name if word != "section"] for name in names]
            if _telling(heading) == words or words in names:
                return 3
            if set(words) <= set(heading):
                return 2
            return any(name in names or set(name) <= set(heading) for name in same_topic(words))

        scores = {part: score(part) for part in self.outline.sections}
        best = max(scores.values(), default=0)
        return [section_target(self.outline, p) for p in scores if best and scores[p] == best]

    def _by_name(
        self, words: list[str], scope: Target | None, plural: bool, role: str = ""
    ) -> list[Target]:
        found = [
            node
            for node, names in self.outline.names.items()
            if any(name[-len(words) :] == words for name in names[1:]) and _lies_in(node, scope)
        ]
        if not (found or role):  # an icon font's "bi-star-fill"
            icons = (node for node in self.outline.role("icon") if _lies_in(node, scope))
            found = [n for n in icons if any(name[1:2] == words for name in self.outline.names[n])]
        generated = any(node.script_text is not None for node in found)
        offers = self._offer(outermost(found), " ".join(words), scope, plural or generated)
        return [replace(target, role=role) for target in offers]

    def _by_text(self, words: list[str], scope: Target | None) -> list[Target]:
        return [*dict.fromkeys(map(self._around, self._texts(words, scope)))]

    def _texts(self, words: list[str], scope: Target | None) -> list[Node]:
        outline = self.outline
        blocks = [n for n in self._pool("text", scope) if set(words) <= set(self._stems_of(n))]
        exact = [node for node in blocks if _telling(self._stems_of(node)) == words]
        if self.strict:
            blocks = [node for node in blocks if len(self._stems_of(node)) <= len(words) + 2]
        found = exact or blocks
        return [node for node in found if not outline.is_in(node, "nav")] or found

    def _text(self, node: Node) -> Target:
        role = next((r for r in ("button", "title") if self.outline.is_in(node, r)), "")
        node = next(n for n in node.lineage() if n in self.outline.role(role)) if role else node
        if node.tag == "hr":
            return Target((node,), _("the divider"), "divider")
        return Target((node,), f"“{self.outline.name(node)}”", role)

    def _around(self, node: Node) -> Target:
        """An item, when `node` is its name or a cell of it; else that piece of text."""
        outline, item = self.outline, self.outline.item_of(node)
        names = outline.within("heading", [item]) or outline.blocks([item]) if item else []
        if not (item and (node in names[:1] or (node.parent is item and node.tag == "td"))):
            cards = (card for card in node.lineage() if card in outline.role("card"))
            item = next((card for card in cards if outline.blocks([card])[0] is node), None)
        if item:
            return Target((item,), f"“{outline.name(node)}”", "item", node)
        return self._text(node)

    def _unit(self, node: Node) -> Target:
        """The item that it is in, else all that the nearest heading stands over."""
        outline = self.outline
        if item := outline.item_of(node):
            heading = next(iter(outline.within("heading", [item])), None)
            return Target((item,), f"“{outline.name(heading or item)}”", "item", heading)
        part = outline.section_of(node)
        return section_target(outline, part) if part else self._text(node)

    def _is_called(self, node: Node, words: list[str]) -> bool:
        """A link with no words is known by its icon, or by the site that it leads to."""
        own = stems(self.outline.name(node, 60))
        parts = [*node.walk()] if node.tag in ("a", "button") else [node]
        texts = [
            n.get(name) for n in parts for name in ("alt", "aria-label", "placeholder", "title")
        ]
        texts += node.get("href").split("/")[2:3]
        fields = (n for n in self.outline.role("label") if n.get("for") == node.get("id") != "")
        texts += map(self.outline.name, fields)
        names = [word for n in parts for name in self.outline.names[n][1:] for word in name]
        is_run_together = "".join(words) in map(str.__add__, own, own[1:])
        return set(words) <= {*own, *stems(" ".join(texts)), *names} or is_run_together


def _is_plural(words: list[str]) -> bool:
    last = next((word for word in reversed(words) if word not in idle_words()), "")
    return last != singular(last) or not _ALL_WORDS.isdisjoint(words)


@cache
def _units() -> frozenset[str]:
    return frozenset(listed(f"{table('words')['units']}, {table('words')['priced']}"))


def _lies_in(node: Node, scope: Target | None) -> bool:
    return scope is None or any(top.holds(node) for top in scope.nodes)
