"""A part of a page, with what a caption calls it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.translation import _
from bot.pages import labels
from bot.pages.outline import Outline, Part
from bot.pages.source import Node


@dataclass(frozen=True)
class Target:
    nodes: tuple[Node, ...]
    label: str  # as in "made … blue"
    role: str = ""
    heading: Node | None = None  # of a section or an item

    @property
    def is_page(self) -> bool:
        return self.nodes[0].index == 0


def whole_page(outline: Outline) -> Target:
    return Target((outline.page.body,), _("the page"), "page")


def together(targets: Sequence[Target], label: str) -> Target:
    roles = {target.role for target in targets}
    nodes = dict.fromkeys(node for target in targets for node in target.nodes)
    return Target(tuple(nodes), label, roles.pop() if len(roles) == 1 else "")


def section_target(outline: Outline, part: Part) -> Target:
    name = outline.name(part.heading or part.nodes[0])
    return Target(part.nodes, labels.named(name, "section"), "section", part.heading)


def lies_in(node: Node, scope: Target | None) -> bool:
    return scope is None or any(top.holds(node) for top in scope.nodes)
