"""Parts that are known by their own words: a heading, a text, an id or a class."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.core.translation import _
from bot.pages import labels
from bot.pages.lexicon import listed, stems, table
from bot.pages.outline import Outline, Part
from bot.pages.source import Node, outermost
from bot.pages.target.parts import Target, lies_in, section_target, together
from bot.pages.target.vocabulary import same_topic, telling_of


class ByWords:
    def __init__(self, outline: Outline, *, strict: bool = False, it: Target | None = None) -> None:
        self.outline, self.page, self._stems_of = outline, outline.page, outline.stems_of
        self.strict = strict  # a word in passing may name a part, but not just occur in its text
        self._found: dict[tuple[str, ...], list[Target]] = {("it",): [it]} if it else {}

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
            names = [[w for w in name if w not in ("section", "us", "me")] for name in names]
            if telling_of(heading) == words or words in names:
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
            if any(name[-len(words) :] == words for name in names[1:]) and lies_in(node, scope)
        ]
        if not (found or role):  # an icon font's "bi-star-fill"
            icons = (node for node in self.outline.role("icon") if lies_in(node, scope))
            found = [n for n in icons if any(name[1:2] == words for name in self.outline.names[n])]
        generated = any(node.script_text is not None for node in found)
        offers = self._offer(outermost(found), " ".join(words), scope, plural or generated)
        return [replace(target, role=role) for target in offers]

    def _by_label(self, words: list[str], scope: Target | None) -> list[Target]:
        """What says just that: a line, else a link within one, else a picture or a field."""
        outline = self.outline

        def saying(nodes: Iterable[Node], said: Callable[[Node], list[str]]) -> list[Node]:
            return [n for n in nodes if telling_of(said(n)) == words and lies_in(n, scope)]

        if saying(outline.all_blocks, self._stems_of):
            return self._by_text(words, scope)
        controls = saying([*outline.role("link"), *outline.role("button")], self._stems_of)
        pictures = saying(outline.role("image"), lambda node: stems(node.get("alt")))
        fields = saying(outline.role("input"), lambda node: stems(node.get("placeholder")))
        found = {"link": controls, "image": pictures, "input": fields}.items()
        offers = (self._offer(nodes, role, None, plural=False, some=True) for role, nodes in found)
        return next(filter(None, offers), [])

    def _by_text(self, words: list[str], scope: Target | None) -> list[Target]:
        """A heading with the words outranks a sentence that has them in passing."""
        texts = self._texts(words, scope)
        texts = [node for node in texts if node in self.outline.levels] or texts
        return [*dict.fromkeys(map(self.around, texts))]

    def _texts(self, words: list[str], scope: Target | None) -> list[Node]:
        outline = self.outline
        pool = outline.blocks(scope.nodes) if scope else outline.all_blocks
        blocks = [n for n in pool if set(words) <= set(self._stems_of(n))]
        exact = [node for node in blocks if telling_of(self._stems_of(node)) == words]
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

    def around(self, node: Node) -> Target:
        """An item, when `node` is its name or a cell of it; else that piece of text."""
        outline, item = self.outline, self.outline.item_of(node)
        if item and node.tag == "a" and {n.tag for n in outline.blocks([item])[1:]} == {"a"}:
            return self._text(node)  # The first of a row of links is not their name.
        names = outline.within("heading", [item]) or outline.blocks([item]) if item else []
        if not (item and (node in names[:1] or (node.parent is item and node.tag == "td"))):
            cards = (card for card in node.lineage() if card in outline.role("card"))
            item = next((card for card in cards if outline.blocks([card])[0] is node), None)
        if item:
            return Target((item,), f"“{outline.name(node)}”", "item", node)
        return self._text(node)

    def unit(self, node: Node) -> Target:
        """The item that it is in, else all that the nearest heading stands over."""
        outline = self.outline
        if item := outline.item_of(node):
            lines = outline.blocks([item])
            titled = (n for n in lines[:3] if any("title" in name for name in outline.names[n]))
            heading = next(iter(outline.within("heading", [item])), None)
            heading = (
                heading if heading and any(map(heading.holds, lines[:3])) else next(titled, heading)
            )
            return Target((item,), f"“{outline.name(heading or item)}”", "item", heading)
        part = outline.section_of(node)
        return section_target(outline, part) if part else self._text(node)

    def _is_called(self, node: Node, words: list[str]) -> bool:
        """A link with no words is known by its icon, or by the site that it leads to."""
        own = stems(self.outline.name(node, 60))
        parts = [*node.walk()] if node.tag in ("a", "button", "span") else [node]
        texts = [
            n.get(name) for n in parts for name in ("alt", "aria-label", "placeholder", "title")
        ]
        texts += node.get("href").split("/")[2:3]
        fields = (n for n in self.outline.role("label") if n.get("for") == node.get("id") != "")
        texts += map(self.outline.name, fields)
        names = [word for n in parts for name in self.outline.names[n][1:] for word in name]
        is_run_together = "".join(words) in map(str.__add__, own, own[1:])
        return set(words) <= {*own, *stems(" ".join(texts)), *names} or is_run_together
