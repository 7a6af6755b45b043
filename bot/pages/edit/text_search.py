"""Finding and replacing a page's words, however its source spells them or splits them up."""

import re
from collections.abc import Sequence
from html import escape

from bot.pages.source import BREAK_MARK, ENTITY_MARK, INLINE_MARK, Node, Source, Splice, is_inline

Span = tuple[int, int]
_ALIKE = ("'’‘", '"“”', "-–—")
_SCRIPT_STRING = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\\n]){1,300})\1""")
_SHOWN_ATTRIBUTES = "[placeholder], input[type=submit][value], input[type=button][value]"


def occurrences(source: Source, text: str, within: Sequence[Node] = ()) -> list[Span]:
    """Where `text` is written as whole words: in the markup, or failing that in a script."""
    if not text.strip() or len(text) > 500:
        return []
    # A long pattern is slow to compile, so its start is looked for first.
    start = re.compile(_spelt_anyhow(text.strip()[:20]), re.I)
    scopes = within or [source.body]
    if not (start.search(source.words) or start.search(source.html)):
        return _loosely(source, text, scopes)
    needle = re.compile(_tolerant(text), re.I)
    found = [m.span() for n in scopes for m in needle.finditer(source.words, n.start, n.end)]
    others = () if found or within else _other_texts(source)
    found += [m.span() for span in others for m in needle.finditer(source.html, *span)]
    return found or _loosely(source, text, scopes)


def _loosely(source: Source, text: str, scopes: Sequence[Node]) -> list[Span]:
    """Several words, as typed from memory: with other punctuation, or "and" for "&"."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", text))
    if not 1 < len(words) <= 20:
        return []
    spelt = ("(?:and|&)" if w == "and" else f"(?:['’]{ENTITY_MARK}*+)?".join(w) for w in words)
    needle = re.compile(r"(?<!\w)" + r"[^\w&]{1,60}+".join(spelt) + r"(?!\w)", re.I)
    found = (m for n in scopes for m in needle.finditer(source.words, n.start, n.end))
    return [match.span() for match in found if BREAK_MARK * 7 not in match[0]]


def rewritten(source: Source, span: Span, new: str) -> list[Splice]:
    """Put `new` in place of the words in `span`, keeping any tags among them."""
    start, end = span
    if not source.read(start, end):
        return [Splice(start, end, _encoded_outside_text(source, start, new))]
    old = list(re.finditer(f"[^\\s{INLINE_MARK}{BREAK_MARK}]+", source.words[start:end]))
    words = new.split()
    # Words that stay the same are left alone, and so stay in their own tags.
    while len(old) > 1 and len(words) > 1 and old[0][0] == words[0]:
        old, words = old[1:], words[1:]
    while len(old) > 1 and len(words) > 1 and old[-1][0] == words[-1]:
        old, words = old[:-1], words[:-1]
    start, end = start + old[0].start(), start + old[-1].end()
    found = re.finditer(f"[^{INLINE_MARK}{BREAK_MARK}]+", source.words[start:end])
    runs = [(start + run.start(), start + run.end()) for run in found]
    texts = _shared_out(source, runs, " ".join(words))
    return [Splice(*run, escape(texts[run], quote=False)) for run in runs]


def _shared_out(source: Source, runs: list[Span], new: str) -> dict[Span, str]:
    """`new` over the runs of text, so that linked or bold words that it repeats stay so."""
    texts = dict.fromkeys(runs, "")
    receiving: Span | None = runs[0]
    for run in runs[1:]:
        words = source.read(*run)
        is_marked = words and is_inline(source.node_at(run[0]))
        before, kept, after = new.partition(words) if is_marked else ("", "", "")
        if kept and receiving:
            texts[receiving], texts[run], new, receiving = before, kept, after, None
        else:
            receiving = receiving or run
    texts[receiving or runs[-1]] += new
    return texts


def text_span(source: Source, node: Node) -> Span:
    """From the first to the last of the words in `node`."""
    own = {inner: source.own_spans(inner) for inner in node.walk()}
    # An icon font draws its picture from a word.
    words = [n for n in own if own[n] and "material-" not in n.get("class")] or own
    spans = [span for inner in words for span in own[inner]]
    return min(start for start, _ in spans), max(end for _, end in spans)


def _spelt_anyhow(text: str) -> str:
    marks = f"[{INLINE_MARK}{ENTITY_MARK}]*"
    pieces = []
    for character in " ".join(text.split()):
        alike = next((group for group in _ALIKE if character in group), character)
        space = f"[\\s{BREAK_MARK}][\\s{INLINE_MARK}{BREAK_MARK}{ENTITY_MARK}]*+"
        pieces.append(space if character == " " else f"[{re.escape(alike)}]")
    return marks.join(pieces)


def _tolerant(text: str) -> str:
    before = r"(?<!\w)(?<!\d[.,])" if text.strip()[0].isalnum() else ""
    after = (
        r"(?!\w|[.,]\d*[1-9]|,\d)" if text.strip()[-1].isdigit() else r"(?!\w)" * text[-1].isalnum()
    )
    return before + _spelt_anyhow(text) + f"{ENTITY_MARK}*+" + after


def _other_texts(source: Source) -> list[Span]:
    attributes = [
        (source.html.index("=", span[0]) + 1, span[1])
        for node in source.select(_SHOWN_ATTRIBUTES)
        if (span := node.attribute_span("placeholder") or node.attribute_span("value"))
        and "=" in source.html[span[0] : span[1]]
    ]
    strings = [
        match.span(2)
        for script in source.scripts
        for match in _SCRIPT_STRING.finditer(source.html, script.inner_start, script.inner_end)
        if not re.fullmatch(r"[#.]?[a-z][\w-]*", match[2])  # an id or an event, not a label
    ]
    return attributes + strings


def _encoded_outside_text(source: Source, offset: int, text: str) -> str:
    if not any(s.inner_start <= offset < s.inner_end for s in source.scripts):
        return escape(text)
    return re.sub(r"""[\\"'`<\n]|\$(?=\{)""", lambda match: f"\\x{ord(match[0]):02x}", text)
