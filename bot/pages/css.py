"""A page's style rules with their places in its text, and which of them wins for an element."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from bot.pages.browser import PHONE_WIDTH
from bot.pages.source import Node, Source

# tinycss2 gives no end positions, and walks an embedded photo a character at a time.
_TOKEN = re.compile(
    r"""/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
    r"""|url\(\s*[^\s"')][^)]*\)|&\#?\w+;|\\.|[{};]""",
    re.S | re.I,
)
_SPACE = re.compile(r"(?:\s+|/\*.*?\*/)*+", re.S)
_NAME = re.compile(r"([\w-]+)\s*:\s*")
_IMPORTANT = re.compile(r"\s*!\s*important\Z", re.I)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_STATE = re.compile(r"(?::hover|::?before|::?after)\Z")
_LENGTH = re.compile(r"(?<![\w#.])(\d*\.?\d+)(px|pt|rem|em|ch|vw|vh|vmin|vmax|svh|dvh|%)(?!\w)")
_SELECTOR_LIST_ITEM = re.compile(r"(?:[^,()\[]|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\))+")
_ALSO_SETS = {"font": ("line-height",), "gap": ("row-gap", "column-gap")}

Rank = tuple[bool, int, int]  # important, specificity, place in the source
INLINE = 10**9  # the specificity of a style attribute


@dataclass(frozen=True)
class Declaration:
    name: str
    value: str
    important: bool
    start: int
    value_start: int
    end: int  # after the semicolon, if there is one

    @property
    def value_end(self) -> int:
        return self.value_start + len(self.value)


@dataclass(eq=False)
class Rule:
    """A selector's block, or the style attribute of `owner`."""

    selector: str
    start: int
    inner_start: int
    inner_end: int = 0
    conditions: tuple[str, ...] = ()  # the at-rules around it
    owner: Node | None = None
    declarations: list[Declaration] = field(default_factory=list)
    linked: bool = False  # It is not in the source, so it can only be overridden.

    @cached_property
    def selectors(self) -> list[str]:
        return [one.strip() for one in _SELECTOR_LIST_ITEM.findall(self.selector) if one.strip()]

    def holds_at(self, width: int) -> bool:
        return all(_holds(condition, width) for condition in self.conditions)

    def setting(self, name: str) -> list[Declaration]:
        """Its declarations that bear on the property `name`."""
        return [d for d in self.declarations if covers(d.name, name) or covers(name, d.name)]


@lru_cache(maxsize=4096)
def covers(shorthand: str, name: str) -> bool:
    """Whether setting `shorthand` resets `name`."""
    if shorthand == name or name in _ALSO_SETS.get(shorthand, ()):
        return True
    if shorthand.startswith("--") or shorthand == "color":
        return False
    if re.fullmatch(r"border-.*(radius|collapse|spacing)", name):
        return shorthand == "border-radius" and name.endswith("radius")
    if side := re.fullmatch(r"(margin|padding)-(block|inline)", shorthand):
        ends = ("top", "bottom") if side[2] == "block" else ("left", "right")
        return name in [f"{side[1]}-{end}" for end in ends] or name.startswith(f"{shorthand}-")
    return name.startswith(f"{shorthand}-")


def specificity(selector: str) -> int:
    selector = re.sub(r":where\((?:[^()]|\([^()]*\))*\)|:(?:is|not|has)(?=\()", "", selector)
    selector = re.sub(r"\[[^\]]*\]|:nth-[\w-]+\([^)]*\)", ".a", selector)
    selector = re.sub(r"\(([^(),]*),[^()]*\)", r" \1 ", selector).replace("::", " ")
    tags = len(re.findall(r"(?:^|[\s>+~(])[a-zA-Z]", selector))
    return selector.count("#") * 10_000 + len(re.findall(r"(?<!\\)[.:]", selector)) * 100 + tags


def written_style(style: dict[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in style.items())


def variables_in(value: str) -> list[str]:
    return [match[1] for match in _VARIABLE.finditer(value)]


def scale_lengths(value: str, factor: float) -> str:
    def scaled(match: re.Match[str]) -> str:
        return f"{round(float(match[1]) * factor, 0 if match[2] == 'px' else 2):g}{match[2]}"

    return _LENGTH.sub(scaled, value)


def pixels(value: str, em: float = 16) -> float:
    """The first length in `value`, roughly, on a phone."""
    if not (match := _LENGTH.search(value)):
        return 0
    per_unit = {"px": 1, "pt": 4 / 3, "rem": 16, "em": em, "%": em / 100, "ch": em / 2}
    return float(match[1]) * per_unit.get(match[2], PHONE_WIDTH / 100)


def parse_rules(text: str, start: int = 0, end: int | None = None) -> list[Rule]:
    """The rules in part of `text`. The first is a stand-in that holds any bare declarations."""
    end = len(text) if end is None else end
    rules = [Rule("", start, start, end)]
    open_rules, position = rules[:], start
    marks = [(m.start(), m[0]) for m in _TOKEN.finditer(text, start, end) if m[0] in "{};"]
    for at, mark in [*marks, (end, "")]:
        space = _SPACE.match(text, position, at)
        first, position, current = space.end() if space else position, at + 1, open_rules[-1]
        if mark == "{":
            around = (*current.conditions, current.selector) if current.selector else ()
            rules.append(Rule(text[first:at].strip(), first, at + 1, end, around))
            open_rules.append(rules[-1])
            continue
        if name := _NAME.match(text, first, at):
            current.declarations.append(_declaration(text, name, at, closed=mark == ";"))
        if mark == "}" and len(open_rules) > 1:
            open_rules.pop().inner_end = at
    return [rule for rule in rules if not rule.selector.startswith("@")]


def linked_rule(place: int, conditions: Sequence[str], selector: str, block: str) -> Rule:
    declarations = [each for each in parse_rules(block)[0].declarations if each.value]
    return Rule(selector, place, place, place, tuple(conditions), None, declarations, linked=True)


def _declaration(text: str, name: re.Match[str], stop: int, *, closed: bool) -> Declaration:
    written = text[name.end() : stop].rstrip()
    flag = _IMPORTANT.search(written, max(0, len(written) - 30))
    return Declaration(
        name[1] if name[1].startswith("--") else name[1].lower(),
        written[: flag.start()] if flag else written,
        flag is not None,
        name.start(),
        name.end(),
        stop + 1 if closed else name.end() + len(written),
    )


@lru_cache(maxsize=256)
def _holds(condition: str, width: int) -> bool:
    if not condition.startswith("@media"):
        return condition.startswith(("@supports", "@layer"))
    if re.search(r"print|: ?dark|reduce\b|landscape|forced", condition):
        return False
    least = re.search(r"min-width\s*:([^)]*)|width\s*>=?([^)]*)", condition)
    most = re.search(r"max-width\s*:([^)]*)|width\s*<=?([^)]*)", condition)
    wide_enough = not least or pixels(least[1] or least[2] or "") <= width
    return wide_enough and (not most or pixels(most[1] or most[2] or "") >= width)


class Stylesheet:
    """Every `<style>` and style attribute of one page, and the rules that it has from elsewhere."""

    def __init__(self, source: Source, linked: Sequence[Rule], width: int) -> None:
        self.source, self.linked, self._width = source, linked, width
        self.styles = [n for n in source.select("style") if n.written and n.get("media") != "print"]
        self.rules = [
            rule
            for style in self.styles
            for rule in parse_rules(source.html, style.inner_start, style.inner_end)[1:]
        ]
        self.inline = {rule.owner: rule for rule in self._style_attributes()}
        self.every_rule = [*linked, *self.rules, *self.inline.values()]
        self._reach: dict[tuple[Rule, str], dict[Node, int]] = {}
        self._contests: dict[tuple[str, str], dict[Node, list[tuple[Rank, Rule]]]] = {}

    def declarations(self) -> Iterator[tuple[Rule, Declaration]]:
        for rule in self.every_rule:
            for declaration in rule.declarations:
                yield rule, declaration

    def reach(self, rule: Rule, state: str = "") -> dict[Node, int]:
        """The elements that `rule` styles in `state` (such as `:hover`), with its specificity."""
        if rule.owner:
            return {} if state else {rule.owner: INLINE}
        if (rule, state) not in self._reach:
            reach = self._reach[rule, state] = {}
            for selector in sorted(rule.selectors, key=specificity):
                suffix = match[0] if (match := _STATE.search(selector)) else ""
                if suffix.lstrip(":") == state.lstrip(":"):
                    nodes = self.source.select(selector.removesuffix(suffix) or "*")
                    reach.update(dict.fromkeys(nodes, specificity(selector)))
        return self._reach[rule, state]

    def contest(self, node: Node, name: str, state: str = "") -> list[tuple[Rank, Rule]]:
        """The rules that set a property on `node` at some screen width, weakest first."""
        if (name, state) not in self._contests:
            entries = self._contests[name, state] = defaultdict(list)
            for rule in self.every_rule:
                if (setting := rule.setting(name)) and "print" not in "".join(rule.conditions):
                    important = any(declaration.important for declaration in setting)
                    for reached, weight in self.reach(rule, state).items():
                        entries[reached].append(((important, weight, rule.start), rule))
            for contest in entries.values():
                contest.sort(key=lambda entry: entry[0])
        return self._contests[name, state].get(node, [])

    def winner(self, node: Node, name: str) -> Declaration | None:
        """The declaration, perhaps a shorthand, that decides a property at this width."""
        for _, rule in reversed(self.contest(node, name)):
            if rule.holds_at(self._width):
                return rule.setting(name)[-1]
        return None

    def declared(self, node: Node, name: str) -> str:
        """The winning value with its variables filled in; empty if the page sets none."""
        declaration = self.winner(node, name)
        return self.resolve(node, declaration.value) if declaration else ""

    def variable(self, node: Node, name: str) -> Declaration | None:
        return next(filter(None, (self.winner(above, name) for above in node.lineage())), None)

    def resolve(self, node: Node, value: str) -> str:
        def lookup(match: re.Match[str]) -> str:
            definition = self.variable(node, match[1])
            return definition.value if definition else (match[2] or "").strip()

        for _ in range(4):  # variables may refer to each other, even in a circle
            value = _VARIABLE.sub(lookup, value[:5000])
        return value

    def _style_attributes(self) -> Iterator[Rule]:
        html = self.source.html
        for node in self.source.select("[style]"):
            if (span := node.attribute_span("style")) and (equals := html.find("=", *span)) > 0:
                value = html[equals + 1 : span[1]].lstrip()
                quoted = value[:1] in ("'", '"')
                rule = parse_rules(html, span[1] - len(value) + quoted, span[1] - quoted)[0]
                rule.owner = node
                yield rule
