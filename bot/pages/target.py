"""Which part of a page a phrase means: "the header", "second card", "links in the footer"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bot.pages.colour_names import family, named_colour
from bot.pages.lexicon import idle_words, listed, respelled, singular, stems, table, words_of
from bot.pages.outline import Outline, Part
from bot.pages.source import Node, outermost

_SCOPE_WORDS = ("in", "inside", "of", "on", "under", "from", "for", "at", "below", "within")
_ALL_WORDS = frozenset({"all", "every", "each", "both"})
_UNNAMEABLE = frozenset({"except", "apart", "besides", "unless"})
_PLURAL_ROLES = {"title": "heading", "header": "heading", "subtitle": "subheading"}
_MOST_WORDS = 14


@dataclass(frozen=True)
class Target:
    nodes: tuple[Node, ...]
    label: str  # as in "made … blue"
    role: str = ""
    heading: Node | None = None  # of a section or an item

    @property
    def is_page(self) -> bool:
        return self.nodes[0].index == 0


def find(outline: Outline, phrase: str) -> list[Target]:
    """What the phrase could mean: nothing, one target, or several to choose from."""
    words = words_of(phrase)
    if len(words) > _MOST_WORDS or _UNNAMEABLE.intersection(words):
        return []
    finder = _Finder(outline)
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
    return Target((outline.page.body,), "the page", "page")


def together(targets: Sequence[Target], label: str) -> Target:
    roles = {target.role for target in targets}
    nodes = dict.fromkeys(node for target in targets for node in target.nodes)
    return Target(tuple(nodes), label, roles.pop() if len(roles) == 1 else "")


def section_target(outline: Outline, part: Part) -> Target:
    name = outline.name(part.heading or part.nodes[0])
    return Target(part.nodes, f"the “{name}” section", "section", part.heading)


def same_topic(words: Sequence[str]) -> list[list[str]]:
    """The stems of every name for the kind of section that `words` name."""
    return _topics().get(tuple(words), [])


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
    def __init__(self, outline: Outline, *, strict: bool = False) -> None:
        self.outline, self.page, self._stems_of = outline, outline.page, outline.stems_of
        self.strict = strict  # a word in passing may name a part, but not just occur in its text
        self._found: dict[tuple[str, ...], list[Target]] = {}

    def find(self, words: list[str]) -> list[Target]:
        if (key := tuple(words)) not in self._found:
            self._found[key] = (
                self._headed(words)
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
        label = " and ".join(side[0].label for side in sides)
        return [together([target for side in sides for target in side], label)]

    def _scoped(self, words: list[str]) -> list[Target]:
        for at, word in enumerate(words):
            if word in _SCOPE_WORDS and _telling(words[:at]):
                scopes = dict.fromkeys(self.find(words[at + 1 :]))
                if found := [t for scope in scopes for t in self._phrase(words[:at], scope)]:
                    return found
        return []

    def _phrase(self, words: list[str], scope: Target | None) -> list[Target]:
        telling = _telling(words)
        if not telling:
            return []
        scope = None if scope and scope.is_page else scope
        last = next(word for word in reversed(words) if singular(word) == telling[-1])
        plural = last != telling[-1] or not _ALL_WORDS.isdisjoint(words)
        length = next((n for n in (3, 2, 1) if tuple(telling[-n:]) in role_names()), 0)
        role = role_names()[tuple(telling[-length:])] if length else ""
        if not scope and (not role or telling == ["menu"]) and (found := self._sections(telling)):
            return found
        role = _PLURAL_ROLES.get(role, role) if plural else role
        if role and (found := self._in_role(role, telling[:-length], scope, plural)):
            return found
        if telling[0] in table("words")["ordinals"] and (found := self._nth(telling, scope)):
            return found
        found = [] if scope else self._sections(telling)
        return found or self._by_name(telling, scope, plural) or self._by_text(telling, scope)

    def _nth(self, words: list[str], scope: Target | None) -> list[Target]:
        """ "The last product": one of those so named, or of the items in such a section."""
        parts = self._sections(words[1:])
        items = self._in_role("item", [], parts[0], plural=False) if parts else []
        found = items or self._by_name(words[1:], scope, plural=False) if words[1:] else []
        return found[table("words")["ordinals"][words[0]] :][:1]

    def _in_role(
        self, role: str, qualifier: list[str], scope: Target | None, plural: bool
    ) -> list[Target]:
        ordinals = table("words")["ordinals"]
        if qualifier and qualifier[0] in ordinals:
            found = self._in_role(role, qualifier[1:], scope, plural=False)
            if role == "paragraph":  # nobody counts the tagline
                found = [t for t in found if not self.outline.is_in(t.nodes[0], "header")] or found
            return found[ordinals[qualifier[0]] :][:1] or found[:1] * (
                len(found) == 1 and not scope
            )
        if role == "section":
            return self._sections(qualifier) if qualifier else self._all_sections(plural)
        if not qualifier:
            return self._offer(self._nodes_in(role, scope, plural), role, scope, plural)
        pool = self._nodes_in(role, scope, plural=True) if role not in ("page", "text") else []
        if role not in ("header", "hero", "footer") and (
            called := [node for node in pool if self._is_called(node, qualifier)]
        ):
            return self._offer(called, role, None, plural, some=True)
        places = self.find(qualifier)
        if found := [t for place in places for t in self._in_role(role, [], place, plural)]:
            label = f"the {' '.join(qualifier)} {role}s"
            return [together(found, label)] if plural and len(found) > 1 else found
        colour = named_colour(" ".join(qualifier))
        tinted = [node for node in pool if colour and family(colour[0]) in self._hues(node)]
        return self._offer(tinted, role, None, plural, some=True)

    def _nodes_in(self, role: str, scope: Target | None, plural: bool) -> list[Node]:
        outline = self.outline
        if scope is None:
            return outline.role("title" if role == "heading" and not plural else role)
        if role in ("text", "page", "card") and not outline.within(role, scope.nodes):
            return list(scope.nodes) if role != "card" or scope.role != "section" else []
        if role in ("title", "header", "heading", "subheading"):
            headings = outline.within("heading", scope.nodes) or outline.blocks(scope.nodes)[:1]
            own = [node for node in headings if node is not scope.heading]
            return (own or headings) if plural else headings[:1]
        if role in ("subtitle", "intro") and not outline.within(role, scope.nodes):
            return outline.within("paragraph", scope.nodes)[:1]
        return outline.within(role, scope.nodes)

    def _offer(
        self, nodes: list[Node], role: str, scope: Target | None, plural: bool, some: bool = False
    ) -> list[Target]:
        """All of `nodes` as one target, or each as a choice when only one was asked for."""
        about = table("words")["roles"].get(role, {})
        noun = listed(about["words"])[0] if about else role
        place = f" in {scope.label}" if scope else ""
        visible = [node for node in nodes if self.page.shows(node)] or nodes
        if not nodes:
            return []
        if role == "text" or role == "page":
            return [
                Target(tuple(nodes), f"the {noun}{place}", role, scope.heading if scope else None)
            ]
        if len(nodes) > 1 and (plural or about.get("count") == "all"):
            nouns = noun + ("es" if noun.endswith(("x", "s")) else "s")
            return [Target(tuple(nodes), f"the {nouns}{place}", role)]
        if about.get("count") == "one" or (len(visible) == 1 and not some):
            return [Target((visible[0],), f"the {noun}{place}", role)]
        return [Target((n,), f"the “{self.outline.name(n)}” {noun}", role) for n in visible]

    def _all_sections(self, plural: bool) -> list[Target]:
        each = [section_target(self.outline, part) for part in self.outline.sections]
        return [together(each, "the sections")] if plural and each else each

    def _sections(self, words: list[str]) -> list[Target]:
        def score(part: Part) -> int:
            if not words:
                return 0
            heading = self._stems_of(part.heading) if part.heading else []
            names = self.outline.names[part.nodes[0]][1:]
            if _telling(heading) == words or words in names:
                return 3
            if set(words) <= set(heading):
                return 2
            return any(name in names or set(name) <= set(heading) for name in same_topic(words))

        scores = {part: score(part) for part in self.outline.sections}
        best = max(scores.values(), default=0)
        return [section_target(self.outline, p) for p in scores if best and scores[p] == best]

    def _by_name(self, words: list[str], scope: Target | None, plural: bool) -> list[Target]:
        found = [
            node
            for node, names in self.outline.names.items()
            if any(name[-len(words) :] == words for name in names[1:]) and _lies_in(node, scope)
        ]
        generated = any(node.script_text is not None for node in found)
        offers = self._offer(outermost(found), " ".join(words), scope, plural or generated)
        return [replace(target, role="") for target in offers]

    def _by_text(self, words: list[str], scope: Target | None) -> list[Target]:
        outline = self.outline
        blocks = [
            node
            for node in (outline.blocks(scope.nodes) if scope else outline.all_blocks)
            if set(words) <= set(self._stems_of(node))
        ]
        exact = [node for node in blocks if _telling(self._stems_of(node)) == words]
        if self.strict:
            blocks = [node for node in blocks if len(self._stems_of(node)) <= len(words) + 2]
        found = exact or blocks
        found = [node for node in found if not outline.is_in(node, "nav")] or found
        return [self._around(node) for node in found]

    def _around(self, node: Node) -> Target:
        """An item, when `node` is its name; else that piece of text."""
        item, label = self.outline.item_of(node), f"“{self.outline.name(node)}”"
        if item and node in self.outline.blocks([item])[:1]:
            return Target((item,), label, "item", node)
        return Target((node,), label, "button" if node in self.outline.role("button") else "")

    def _is_called(self, node: Node, words: list[str]) -> bool:
        labels = stems(" ".join(node.get(name) for name in ("alt", "aria-label", "placeholder")))
        names = [word for name in self.outline.names[node][1:] for word in name]
        own = stems(self.outline.name(node, 60))
        return set(words) <= {*own, *labels, *names} or "".join(words) in map(
            str.__add__, own, own[1:]
        )

    def _hues(self, node: Node) -> set[str]:
        return {family(colour) for colour in self.page.paint(node) or [self.page.text_colour(node)]}


def _lies_in(node: Node, scope: Target | None) -> bool:
    return scope is None or any(top.holds(node) for top in scope.nodes)
