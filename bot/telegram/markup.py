"""Replies and Markdown as Telegram entities. No parse mode is used, so no text can break one."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from bot.core.reply import Text, pieces
from bot.telegram.formulas import spelled_out
from bot.telegram.styled import LOCAL_TIME, STATED_TIME, Styled, can_link

LONGEST_MARKDOWN = 50_000
_PHONE_COLUMNS = 34
_SPAN_KINDS = {
    "bold": "bold",
    "italic": "italic",
    "strike": "strikethrough",
    "code": "code",
    "block": "pre",
    "time": STATED_TIME,
    "local time": LOCAL_TIME,
}
_EMPHASIS = {"strong": "bold", "em": "italic", "s": "strikethrough"}


def render(text: Text) -> Styled:
    out = Styled()
    for piece in pieces(text):
        if isinstance(piece, str):
            out.add(piece)
        elif piece.style == "markdown":
            out.extend(render_markdown(piece.text))
        elif piece.style == "link":
            start = len(out.text)
            out.add(piece.text)
            _link(out, start, piece.detail)
        else:
            out.add(piece.text, _SPAN_KINDS[piece.style], piece.detail)
    return out


def render_markdown(source: str) -> Styled:
    """Falls back to the source as plain text if rendering would lose a letter or a digit."""
    if len(source) <= LONGEST_MARKDOWN:
        out = Styled()
        spelled = source
        try:
            spelled = _without_latex(source)
            _blocks(out, SyntaxTreeNode(_parser().parse(spelled)).children, depth=0)
        except RecursionError:
            out = Styled()
        kept = out.text + "".join(mark.detail for mark in out.marks)
        if out.text.strip() and not _letters(spelled) - _letters(kept):
            return out
    return render(source)


def _without_latex(source: str) -> str:
    if not re.search(r"[$\\]", source):
        return source
    lines, done, parts = re.split(r"\r\n?|\n", source), 0, []
    for token in _parser().parse(source):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            parts += [spelled_out("\n".join(lines[done:start]))] * (start > done) + lines[start:end]
            done = end
    return "\n".join([*parts, spelled_out("\n".join(lines[done:]))])


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, text))


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable(["entity", "reference"])


def _blocks(out: Styled, nodes: Sequence[SyntaxTreeNode], depth: int) -> None:
    for index, node in enumerate(nodes):
        if index:
            out.add("\n" if depth else "\n\n")
        start = len(out.text)
        match node.type:
            case "heading":
                _inline(out, node.children[0])
                out.mark("bold", start)
            case "fence" | "code_block":
                out.add(node.content.rstrip("\n"), "pre", node.info.strip()[:32])
            case "blockquote":
                _blocks(out, node.children, depth)
                out.marks = [m for m in out.marks if m.kind != "blockquote" or m.start < start]
                out.mark("blockquote", start)
            case "bullet_list" | "ordered_list":
                _list(out, node, depth)
            case "table":
                _table(out, node)
            case "hr":
                out.add("———")
            case _:
                _inline(out, node.children[0])


def _list(out: Styled, node: SyntaxTreeNode, depth: int) -> None:
    for index, item in enumerate(node.children):
        bullet = f"{item.info}{item.markup}" if node.type == "ordered_list" else "•"
        out.add("\n" * bool(index) + "    " * depth + bullet + " ")
        _blocks(out, item.children, depth + 1)


def _table(out: Styled, node: SyntaxTreeNode) -> None:
    """A grid if it fits a phone, else each row as a few labelled lines."""
    rows = [
        [_cell(cell) for cell in row.children] for part in node.children for row in part.children
    ]
    widths = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]
    linked = any(mark.detail for row in rows for cell in row for mark in cell.marks)
    head, *body = rows
    if not body or (sum(widths) + 2 * (len(widths) - 1) <= _PHONE_COLUMNS and not linked):
        lines = [[cell.text for cell in row] for row in rows]
        lines.insert(1, ["─" * width for width in widths])
        grid = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        out.add("\n".join(grid), "pre")
        return
    for index, row in enumerate(body):
        out.add("\n\n" * bool(index))
        start = len(out.text)
        for column, (label, cell) in enumerate(zip(head, row, strict=True)):
            out.add("\n" * bool(column) + (f"{label.text}: " if label.text else ""))
            out.extend(cell)
            if not column:
                out.mark("bold", start)


def _cell(cell: SyntaxTreeNode) -> Styled:
    out = Styled()
    _inline(out, cell.children[0])
    return out


def _inline(out: Styled, parent: SyntaxTreeNode) -> None:
    for node in parent.children:
        start = len(out.text)
        match node.type:
            case "softbreak" | "hardbreak":
                out.add("\n")
            case "code_inline":
                out.add(node.content, "code")
            case "link" | "image":
                _inline(out, node)
                _link(out, start, str(node.attrs.get("href") or node.attrs.get("src") or ""))
            case "strong" | "em" | "s" if _is_literal(out, node):
                out.add(node.markup)
                _inline(out, node)
                out.add(node.markup)
            case "strong" | "em" | "s":
                _inline(out, node)
                out.mark(_EMPHASIS[node.type], start)
            case _:
                out.add(node.content)


def _is_literal(out: Styled, node: SyntaxTreeNode) -> bool:
    """The stars of 2*3*4 and the underscores of __init__ are text."""
    if node.markup == "__":
        inner: Sequence[Token] = node.to_tokens()[1:-1]
        return len(inner) == 1 and bool(re.fullmatch(r"[a-z_]+", inner[0].content))
    return node.markup.startswith("*") and bool(re.match(r"[A-Za-z0-9)]", out.text[-1:]))


def _link(out: Styled, start: int, url: str) -> None:
    label = out.text[start:]
    if not label.strip():
        out.add(url)
    elif can_link(url):
        out.mark("text_link", start, url)
    elif url and label != url.removeprefix("mailto:"):
        out.add(f" ({url})")
