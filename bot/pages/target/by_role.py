"""Parts that are known by their kind, place in a row or looks: "the second blue button"."""

from abc import ABC, abstractmethod

from bot.pages import labels
from bot.pages.lexicon import (
    listed,
    stems,
    table,
)
from bot.pages.looks import BOXES, TEXTS, is_a_look, looking
from bot.pages.source import Node, outermost
from bot.pages.target.by_words import ByWords
from bot.pages.target.parts import Target, lies_in, section_target, together, whole_page
from bot.pages.target.vocabulary import (
    MIDDLE,
    SIDES,
    is_plural,
    role_names,
    same_topic,
    telling_of,
    unit_nouns,
)

_PLURAL_ROLES = {
    "title": "heading",
    "name": "heading",
    "header": "heading",
    "subtitle": "subheading",
}
_ANYTHING = frozenset({"bit", "part", "thing", "one", "bits", "parts"})
_OF_THE_SITE = frozenset({"business", "company", "shop", "blog", "club", "restaurant", "cafe"})


class ByRole(ByWords, ABC):
    @abstractmethod
    def find(self, words: list[str]) -> list[Target]:
        """For words that may name another part."""

    def _role(self, telling: list[str]) -> tuple[str, list[str]]:
        """The role that the words end in, and those before it."""
        length = next((n for n in (3, 2, 1) if tuple(telling[-n:]) in role_names()), 0)
        if not length:
            return "", telling
        return role_names()[tuple(telling[-length:])], telling[:-length]

    def _phrase(self, words: list[str], scope: Target | None, each: bool = False) -> list[Target]:
        """With `each`, one target for every such thing, whether or not the words are plural."""
        telling = telling_of(words)
        if not telling:
            return []
        scope = None if scope and scope.is_page else scope
        plural = is_plural(words) and not each
        role, qualifier = self._role(telling)
        if telling[:2] == ["line", "between"]:
            role, qualifier = "divider", []
        if not scope and (not role or telling == ["menu"]) and (found := self._sections(telling)):
            return found
        if role and telling[1:] and (found := self._by_name(telling, scope, plural, role)):
            return found  # The page has a class of that very name, such as "post-title".
        if not role and (scope or _ANYTHING & set(words)) and all(map(is_a_look, telling)):
            role = "band"
        if (
            telling[-1] == "subheading"
            and not (plural or qualifier)
            and self.outline.role("subtitle")
        ):
            role = "subtitle"
        role = _PLURAL_ROLES.get(role, role) if is_plural(words) else role
        if role == "tab" and not self.outline.role("tab"):  # A menu's links are called so too.
            role, scope = "link", scope or next(iter(self.find(["nav"])), None)
        if role and (found := self._in_role(role, qualifier, scope, plural, each)):
            return found
        if telling[0] in table("words")["ordinals"] and (found := self._nth(telling, scope)):
            return found
        found = [] if scope else self._sections(telling)
        named = self._by_name(telling, scope, plural)
        found = found or (named if plural else []) or self._by_label(telling, scope) or named
        found = found or self._by_text(telling, scope)
        if found or self.strict or not (role or telling[-1] in unit_nouns()):
            return found
        return self._units(words, scope, plural)

    def _units(self, words: list[str], scope: Target | None, plural: bool) -> list[Target]:
        telling = telling_of(words)
        if count := len(telling) == 2 and table("words")["counts"].get(telling[0]):
            units = self._called_units(telling[1], scope)
            return self._offer(units, telling[1], scope, plural) if len(units) == count else []
        if telling[1:]:  # "the DVD row"
            return self._with(words[-1:], words[:-1], scope)
        return self._offer(
            self._called_units(telling[0], scope), telling[0], scope, plural, some=True
        )

    def _nth(self, words: list[str], scope: Target | None) -> list[Target]:
        """ "The last product": one of those so named, or of the items in such a section."""
        count = table("words")["counts"].get("".join(words[1:2]), 0)
        place, noun = table("words")["ordinals"][words[0]], words[2 if count else 1 :]
        parts = self._sections(noun)
        items = self._in_role("item", [], parts[0], plural=False) if parts else []
        items = items or [*map(self.unit, self._called_units(words[-1], scope))]
        found = items or self._by_name(noun, scope, plural=False) if noun else []
        if not found and noun[-1:] and noun[-1] in unit_nouns() and not noun[1:]:
            found = self._only_list(scope)
        if count and (some := found[-count:] if place else found[:count]):
            return [together(some, labels.several(f"the {' '.join(words)}s", len(some)))]
        return found[place:][:1]

    def _only_list(self, scope: Target | None) -> list[Target]:
        """A page's only run of cards is its posts or its services, whatever their class."""
        cards = [node for node in self.outline.role("card") if lies_in(node, scope)]
        is_one_run = cards[1:] and len({node.depth for node in cards}) == 1
        return [*map(self.unit, cards)] if is_one_run else []

    def _called_units(self, noun: str, scope: Target | None) -> list[Node]:
        """The items or sections that are posts, say, by their class or by having a price."""
        outline = self.outline
        if noun not in unit_nouns():
            return []
        units = [*outline.role("item"), *(part.nodes[0] for part in outline.sections)]
        found = [
            unit
            for unit in units
            if any(noun in name for n in (unit, *unit.children[:1]) for name in outline.names[n])
        ]
        if not found and noun in listed(table("words")["priced"]):
            priced = {above for price in outline.role("price") for above in price.lineage()}
            boxes = outermost(n for n in outline.named("pricing", "plan") if n.tag == "div")
            cards = [card for card in outline.role("card") if card in priced]
            found = [unit for unit in outline.role("item") or units if unit in priced]
            found = cards if cards[1:] else found or (boxes if boxes[1:] else [])
        if not found:  # A template's "Project Name"
            found = [n for n in outline.role("item") if stems(outline.name(n))[:1] == [noun]]
        return [node for node in found if lies_in(node, scope)]

    def _in_role(
        self,
        role: str,
        qualifier: list[str],
        scope: Target | None,
        plural: bool,
        each: bool = False,
    ) -> list[Target]:
        ordinals = table("words")["ordinals"]
        if qualifier and (qualifier[0] in ordinals or qualifier[0] in MIDDLE):
            return self._by_position(role, qualifier, scope, plural)
        named = [word for word in qualifier if not is_a_look(word)]
        if role == "section" and (found := self._sections(qualifier) or self._sections_with(named)):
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
            qualifier[0] in table("words")["counts"] or qualifier[-1] in unit_nouns()
        )
        if not is_of_several and (called := self._called(role, qualifier, scope, plural)):
            return called
        if role in ("card", "band") and (found := self._boxes_saying(named, scope, plural)):
            return found
        if role == "form" and len(pool) == 1 and same_topic(qualifier):
            return self._offer(pool, role, scope, plural)
        return self._described(role, qualifier, pool, scope, plural)

    def _boxes_saying(self, words: list[str], scope: Target | None, plural: bool) -> list[Target]:
        """ "The newsletter box" is the nearest painted box around that word."""
        if not words or plural or self._sections(words):
            return []
        around = (
            next((n for n in text.lineage() if self._is_a_box(n)), None)
            for text in self._texts(words, scope)
        )
        return self._offer([n for n in dict.fromkeys(around) if n], "card", None, False, some=True)

    def _is_a_box(self, node: Node) -> bool:
        lines = len(self.page.worded_in([node]))
        return self.page.is_boxed(node) and 1 < lines < len(self.page.worded) / 2

    def _described(
        self, role: str, qualifier: list[str], pool: list[Node], scope: Target | None, plural: bool
    ) -> list[Target]:
        """By their looks, or by the part that they belong to."""
        looks = set(filter(is_a_look, qualifier))
        if looks and (rest := [word for word in qualifier if word not in looks]):
            pool = [n for t in self._in_role(role, rest, scope, True) for n in t.nodes]
        elif not looks:
            units = self._called_units(" ".join(qualifier), scope)
            places = [*map(self.unit, units)] or self.find(qualifier)
            is_the_sites = _OF_THE_SITE.issuperset(qualifier) and role in ("name", "logo", "title")
            is_of_divs = not places and (qualifier, role) == (["list"], "item")
            if is_the_sites or is_of_divs:
                places = [whole_page(self.outline)]
            found = [
                each
                for place in places
                for each in self._in_role(role, [], None if place.is_page else place, plural)
                if lies_in(each.nodes[0], scope)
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

    def _sections_with(self, words: list[str]) -> list[Target]:
        """ "The contact form section" is the one that holds the form."""
        if (found := self._sections(words)) or not words:
            return found
        if words[-1] == "form" and (found := self._sections(words[:-1])):
            return found
        inner = (each for each in self.find(words) if each.role not in ("", "item", "page", "text"))
        parts = dict.fromkeys(self.outline.section_of(each.nodes[0]) for each in inner)
        return [section_target(self.outline, part) for part in parts if part]

    def _called(
        self, role: str, words: list[str], scope: Target | None, plural: bool
    ) -> list[Target]:
        """Those with such words or name. "The email box" may be a field, and a logo a picture."""
        if role in ("header", "hero", "footer", "page", "text", "section"):
            return []
        for kind in (role, *{"card": ["input"], "logo": ["image"]}.get(role, [])):
            if called := [n for n in self._pool(kind, scope) if self._is_called(n, words)]:
                leading = [
                    n for n in called if telling_of(self._stems_of(n))[: len(words)] == words
                ]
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
        if word in SIDES and role in ("text", "link", "icon") and (place := self.find([word])):
            return self._in_role(role, rest, place[0], plural)
        found = self._in_role(role, rest, scope, plural=False, each=True)
        # Nobody counts the tagline, or the menu's button.
        if role == "paragraph" or word == "main":
            apart = ("header", "nav") if role == "paragraph" else ("nav",)
            found = [t for t in found if not self.outline.is_in(t.nodes[0], *apart)] or found
        if word in MIDDLE:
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

    def _with(self, noun: list[str], content: list[str], scope: Target | None) -> list[Target]:
        kind, said = telling_of(noun), telling_of(content)
        texts = self._texts(said, scope) if said else []
        if self._role(kind)[0] in TEXTS:
            return [self._text(node) for node in texts]
        headings = [node for node in texts if node in self.outline.levels]
        if kind == ["section"] and headings:
            return [section_target(self.outline, self.outline.headed_by(n)) for n in headings]
        inner = texts or [n for t in self.find(content) if not t.is_page for n in t.nodes]
        if not kind or kind[-1] in unit_nouns():
            found = [self.unit(node) if kind else self.around(node) for node in inner]
        else:
            above = {node for each in inner for node in each.lineage()}
            found = [t for t in self._phrase(noun, scope, each=True) if above & set(t.nodes)]
        return self._as_asked(noun, [*dict.fromkeys(found)])

    def _as_asked(self, noun: list[str], found: list[Target]) -> list[Target]:
        if is_plural(noun) and found[1:]:
            return [together(found, labels.several(f"the {len(found)} {noun[-1]}", len(found)))]
        return found
