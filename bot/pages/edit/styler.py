"""Giving elements a style the way their author would: in the rule that decides it, if that rule
is theirs alone, and otherwise in one new rule that the next such edit will reuse. A linked sheet's
rules are never changed, only outranked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from html import unescape

from bot.pages.css import Declaration, Rank, Rule, covers, scale_lengths, specificity, written_style
from bot.pages.lexicon import words_of
from bot.pages.page import Page
from bot.pages.source import Node, Splice, splice

_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*")
_UTILITY = re.compile(r".*\d|(?:text|bg|d|is|has|m.?|p.?|w|h|fw|flex|justify|align|items|border)-")
_NO_RIVAL: Rank = (False, 0, 0)
_AS_IF_AN_ID = ":not(#_)"  # matches anything, and counts as an id

Conditions = tuple[str, ...]
Values = tuple[tuple[Conditions, str], ...]  # one for each range of widths, the strongest last


class Styler:
    def __init__(self, page: Page) -> None:
        self._page, self._source, self._sheet = page, page.source, page.sheet
        self._values: dict[Rule, dict[Declaration, str | None]] = defaultdict(dict)
        self._added: dict[Rule, dict[str, str]] = defaultdict(dict)
        self._new_rules: dict[tuple[Conditions, str], dict[str, str]] = defaultdict(dict)
        self._copies: dict[Rule, dict[Declaration, str]] = defaultdict(dict)
        self._only = page.view.only
        self._new_classes: dict[Node, str] = {}

    def set(
        self,
        nodes: Iterable[Node],
        name: str,
        value: str | Callable[[Node], str],
        *,
        state: str = "",
        factor: float | None = None,
    ) -> None:
        """With `factor`, lengths already written for them are scaled, in any unit and at any
        screen width, and `value` is only for elements that have none."""
        group = dict.fromkeys(nodes)
        theirs: dict[Rule, bool] = {}
        waiting: dict[Values, dict[Node, Rank]] = defaultdict(dict)
        for node in group:
            contest = self._sheet.contest(node, name, state)
            for _, rule in contest:
                if rule not in theirs:
                    theirs[rule] = self._serves_only(rule, group, name, state)
            text = value if isinstance(value, str) else value(node)
            deciding = _deciding(contest, theirs, self._only)
            for rule in deciding:
                self._write(rule, name, self._scaled(rule, node, name, factor) or text)
            if not deciding:
                values = self._by_width(contest, node, name, text, factor)
                waiting[values][node] = self._rival(node, name, state)
        for values, rivals in waiting.items():
            self._house(rivals, name, values, state)

    def set_all(self, nodes: Sequence[Node], style: dict[str, str]) -> None:
        for name, value in style.items():
            self.set(nodes, name, value)

    def rewrite(self, rule: Rule, declaration: Declaration, value: str) -> None:
        if rule.owner or not (rule.linked or self._only):
            self._values[rule][declaration] = value
        elif "url(" not in value:
            self._copies[rule][declaration] = value
            # The copy comes last, so whatever beat the rule by coming later is copied too.
            for node in self._sheet.reach(rule):
                contest = self._sheet.contest(node, declaration.name)
                at = next((at for at, (_, each) in enumerate(contest) if each is rule), None)
                for rank, later in contest[at + 1 :] if at is not None else ():
                    last = later.setting(declaration.name)[-1]
                    if rank[:2] == contest[at or 0][0][:2] and "url(" not in last.value:
                        self._copies[later].setdefault(last, last.value)

    def splices(self) -> list[Splice]:
        splices = []
        for rule in {**self._values, **self._added}:
            edits = list(self._edits(rule))
            splices += [self._attribute(rule.owner, rule, edits)] if rule.owner else edits
        for node, name in self._new_classes.items():
            splices.append(
                self._source.set_attribute(node, "class", " ".join([*node.classes, name]))
            )
        if self._new_rules or self._copies:
            splices.append(add_css(self._page, "\n".join(self._rule_texts())))
        return splices

    def _serves_only(self, rule: Rule, group: dict[Node, None], name: str, state: str) -> bool:
        """Whether changing `rule` would change nothing outside the group."""
        if rule.linked or (self._only and rule.conditions != self._only):
            return False
        if ":nth" in rule.selector and len(group) == 1:
            return False  # it is theirs only until something moves
        for node in self._sheet.reach(rule, state):
            if node not in group:
                always = [
                    r
                    for _, r in self._sheet.contest(node, name, state)
                    if r is rule or not r.conditions
                ]
                if not always or always[-1] is rule:
                    return False
        return True

    def _rival(self, node: Node, name: str, state: str) -> Rank:
        """A linked rule may come after any new one, and its hover would bring the old look back."""
        hovered = self._sheet.contest(node, name, ":hover") if self._sheet.linked else []
        contest = [*self._sheet.contest(node, name, state), *(e for e in hovered if e[1].linked)]
        ranks = ((rank[0], rank[1] + rule.linked, rank[2]) for rank, rule in contest)
        return max(ranks, default=_NO_RIVAL)

    def _by_width(
        self,
        contest: list[tuple[Rank, Rule]],
        node: Node,
        name: str,
        text: str,
        factor: float | None,
    ) -> Values:
        """A template's heading has a size for each width, and each of them is to be scaled."""
        values = {self._only: text}
        for _, rule in contest if self._sheet.linked and not self._only else ():
            scaled = self._scaled(rule, node, name, factor)
            if not rule.conditions:
                values = {(): scaled or text}
            elif scaled:
                values[rule.conditions] = scaled
        return tuple(values.items())

    def _scaled(self, rule: Rule, node: Node, name: str, factor: float | None) -> str | None:
        last = rule.setting(name)[-1]
        if factor is None or last.name != name:
            return None
        written = self._sheet.resolve(node, last.value)
        scaled = scale_lengths(written, factor)
        return scaled if scaled != written else None

    def _write(self, rule: Rule, name: str, value: str) -> None:
        setting = rule.setting(name)
        for declaration in setting:
            if declaration.name != name and covers(name, declaration.name):
                self._values[rule][declaration] = None
        kept = [declaration for declaration in setting if covers(declaration.name, name)]
        important = any(declaration.important for declaration in setting)
        if kept and kept[-1].name == name and kept[-1].important == important:
            self._values[rule][kept[-1]] = value
        else:
            self._added[rule][name] = value + " !important" * important

    def _house(self, rivals: dict[Node, Rank], name: str, values: Values, state: str) -> None:
        """Find or make rules that reach exactly these elements and outrank their rivals."""
        left, (conditions, value) = dict(rivals), values[-1]
        is_plain = not (state or conditions)
        hosts = [r for r in self._sheet.rules if is_plain and _is_plain(r)]
        for rule in sorted(hosts, key=lambda rule: -len(self._sheet.reach(rule))):
            reach = self._sheet.reach(rule)
            wins = (
                n in left and (False, weight, rule.start) > left[n] for n, weight in reach.items()
            )
            if reach and all(wins):
                self._write(rule, name, value)
                left = {node: rival for node, rival in left.items() if node not in reach}
        while left:
            node = next(iter(left))
            if node in self._sheet.inline and is_plain and not (self._sheet.rules or left[node][0]):
                self._write(self._sheet.inline[node], name, value)
                del left[node]
                continue
            selector, reached = self._selector(node, rivals)
            strongest = max(rivals[one] for one in reached)
            outranked = strongest[:2] > (False, specificity(selector + state))
            if selector and strongest[0] and strongest[1] > specificity(selector + state):
                selector += _AS_IF_AN_ID * min(3, strongest[1] // specificity(_AS_IF_AN_ID) + 1)
            for conditions, each in values if selector else ():
                self._new_rules[conditions, selector + state][name] = (
                    each + " !important" * outranked
                )
            for one in reached:
                left.pop(one, None)

    def _selector(self, node: Node, rivals: dict[Node, Rank]) -> tuple[str, list[Node]]:
        """The plainest selector for `node` and as many of its group as possible."""
        scopes = ["", *(f"{n} " for above in [*node.lineage()][1:7] for n in _names(above))]
        own = [
            *_names(node),
            node.tag,
            *(node.tag + name for name in _names(node) if name[0] == "."),
        ]
        if node.tag == "i":  # An icon font's script turns it into another element.
            own = _names(node)
        rival = rivals[node][1]
        found = ((scope + one, self._source.select(scope + one)) for scope in scopes for one in own)
        fitting = [(s, nodes) for s, nodes in found if nodes and all(n in rivals for n in nodes)]
        if fitting:
            return max(fitting, key=lambda f: (specificity(f[0]) >= rival, len(f[1])))
        if not node.written:
            return "", [node]
        name = self._class_for(node)
        options = (f"{scope}{tag}.{name}" for scope in scopes for tag in ("", node.tag))
        return next((s for s in options if specificity(s) >= rival), f".{name}"), [node]

    def _class_for(self, node: Node) -> str:
        if node not in self._new_classes:
            words = words_of(self._source.text(node))[:2]
            stem = "-".join(word for word in words if word.isascii() and word.isalpha()) or node.tag
            names = (stem + f"-{number}" * (number > 1) for number in range(1, 10_000))
            taken = self._new_classes.values()
            self._new_classes[node] = next(
                name
                for name in names
                if name not in taken
                and f".{name}" not in self._page.html
                and not self._source.select(f".{name}")
            )
        return self._new_classes[node]

    def _edits(self, rule: Rule) -> Iterator[Splice]:
        html, last = self._source.html, rule.declarations[-1] if rule.declarations else None
        colon = html[last.start + len(last.name) : last.value_start] if last else ": "
        added = [f"{name}{colon}{value}" for name, value in self._added.get(rule, {}).items()]
        for declaration, value in self._values.get(rule, {}).items():
            ending = ";" * html.endswith(";", 0, declaration.end)
            if value is not None:
                yield Splice(declaration.value_start, declaration.value_end, value)
            elif (
                added
                and covers(added[0].partition(":")[0].strip(), declaration.name)
                and self._is_last(rule, declaration)
            ):
                yield Splice(declaration.start, declaration.end, added.pop(0) + ending)
            else:
                gap = self._source.lead_in(declaration.start) or " " * html.endswith(
                    " ", 0, declaration.start
                )
                yield Splice(max(rule.inner_start, declaration.start - len(gap)), declaration.end)
        if added and last:
            gap = self._source.lead_in(last.start) or colon[1:]
            closed = html[last.end - 1] == ";"
            text = "".join(f"{gap}{one};" if closed else f";{gap}{one}" for one in added)
            yield Splice(last.end, last.end, text)
        elif added:
            yield Splice(rule.inner_start, rule.inner_start, "; ".join(added))

    def _is_last(self, rule: Rule, declaration: Declaration) -> bool:
        """Whether nothing after it in the rule bears on the same property."""
        stem = declaration.name.partition("-")[0]
        later = rule.declarations[rule.declarations.index(declaration) + 1 :]
        return not any(other.name.startswith(stem) for other in later)

    def _attribute(self, node: Node, rule: Rule, edits: list[Splice]) -> Splice:
        offset = rule.inner_start
        moved = (replace(edit, start=edit.start - offset, end=edit.end - offset) for edit in edits)
        text = splice(self._source.html[offset : rule.inner_end], moved)
        return self._source.set_attribute(node, "style", unescape(text))

    def _rule_texts(self) -> Iterator[str]:
        for rule in filter(self._copies.__contains__, self._sheet.every_rule):
            comes_after = rule.start == len(self._page.html)
            copies = sorted(self._copies[rule].items(), key=lambda each: each[0].start)
            style = {d.name: v + " !important" * (d.important or comes_after) for d, v in copies}
            yield _rule_text((*self._only, *rule.conditions), rule.selector, written_style(style))
        blocks, conditional = defaultdict(list), []
        for (conditions, selector), style in self._new_rules.items():
            if conditions:
                conditional.append(_rule_text(conditions, selector, written_style(style)))
            else:
                blocks[written_style(style)].append(selector)
        yield from (_rule_text((), ", ".join(each), block) for block, each in blocks.items())
        yield from conditional


def _rule_text(conditions: Conditions, selector: str, block: str) -> str:
    """A sheet from elsewhere must not be able to close the page's `<style>`."""
    text = "".join(f"{each} {{ " for each in conditions) + f"{selector} {{ {block}; }}"
    return text.replace("</", "<\\/") + " }" * len(conditions)


def add_css(page: Page, css: str) -> Splice:
    """Append rules to the page's last `<style>`, or give it one after its linked sheets."""
    source, sheet = page.source, page.sheet
    lines = css.strip().splitlines()
    links = source.select("head link[rel~=stylesheet i]")
    after = links[-1].end if links else 0
    if styles := [s for s in sheet.styles if not s.get("media") and s.start >= after]:
        style = styles[-1]
        end = style.inner_start + len(source.inner(style).rstrip())
        outer = [r for r in sheet.rules if not r.conditions and r.start >= style.inner_start]
        gap = source.lead_in(outer[-1].start) if outer else source.newline
        return Splice(end, end, "".join(gap + line for line in lines))
    markup = "\n".join(["<style>", *lines, "</style>"])
    if source.head.written or source.head.children:
        return source.append(source.head, markup)
    return Splice(source.head.end, source.head.end, markup.replace("\n", source.newline))


def _deciding(
    contest: list[tuple[Rank, Rule]], theirs: dict[Rule, bool], only: Conditions
) -> list[Rule]:
    """The rules that win at one screen width or another, provided that all are the group's own."""
    deciding = []
    for _, rule in reversed(contest):
        if not theirs[rule]:
            break
        deciding.append(rule)
        if only or all(condition.startswith("@layer") for condition in rule.conditions):
            return deciding
    return []


def _is_plain(rule: Rule) -> bool:
    return not rule.conditions and not re.search(r"[*+~]|:(?!root)", rule.selector)


def _names(node: Node) -> list[str]:
    telling = (name for name in node.classes if not _UTILITY.match(name))
    classes = [f".{name}" for name in telling if _PLAIN_NAME.fullmatch(name)][:3]
    own_id = [f"#{node.get('id')}"] if _PLAIN_NAME.fullmatch(node.get("id")) else []
    landmark = (
        [node.tag]
        if node.tag in ("header", "footer", "nav", "main", "section", "table", "body")
        else []
    )
    return [*own_id, *landmark, *classes]
