"""Cut a long text into passages, and choose those that fit the model's window."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from bot.media.layout import PAGE_BREAK
from bot.model.encoder import Encoder

Estimate = Callable[[str], int]

_SIZE = 420
_MOST_EMBEDDED = 150
_STOPWORDS = frozenset(Path(__file__).with_name("stopwords.txt").read_text("utf-8").split())
# Chinese and Japanese have no spaces, so each of their characters is a term.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_¹²³⁰⁴-⁹\u3040-\u30ff\u4e00-\u9fff]+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ations?|ments?|ings?|ie[sd]|ed|es|ly|(?<!s)s|e|y)$")
_BREAKS = ("\n\n", "\n", ". ", "。", ", ", " ")


@dataclass(frozen=True)
class Passage:
    text: str
    source: int = 0
    """Which of several texts it came from."""
    page: int | None = None

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms(self.text))


def terms(text: str) -> list[str]:
    """The words that carry meaning, cut down so that "pets" meets "pet"."""
    words = _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return [_stem(word) for word in words if word not in _STOPWORDS]


def _stem(word: str) -> str:
    return re.sub(r"([^\Wls\d])\1$", r"\1", _ENDING.sub("", word))


def sentences(text: str) -> list[str]:
    ends = r"(?<=[.!?])(?<!^\d\.)(?<!^\d\d\.) +(?![a-z])|[\n\f]"
    return [line for each in re.split(ends, text, flags=re.MULTILINE) if (line := each.strip())]


def split(text: str, source: int = 0) -> list[Passage]:
    """Passages that hold all of the text between them, in order."""
    paged = PAGE_BREAK in text
    return [
        Passage(piece, source, number if paged else None)
        for number, page in enumerate(text.split(PAGE_BREAK), 1)
        for piece in _pieces(page)
        if piece.strip()
    ]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _SIZE:
        window = text[start : start + _SIZE]
        cuts = (window.rfind(mark, _SIZE // 4) + len(mark) for mark in _BREAKS)
        cut = next((cut for cut in cuts if cut > _SIZE // 4), _SIZE)
        # A heading belongs with what follows it.
        heading = re.search(r"\n[^\n]{0,60}[^\n.!?;,)}|]\n+\Z", window[:cut])
        if heading and heading.start() > _SIZE // 4:
            cut = heading.start() + 1
        yield window[:cut]
        start += cut
    yield text[start:] + "\n"


def relevant(
    passages: Sequence[Passage],
    question: str,
    tokens: int,
    estimate: Estimate,
    encoder: Encoder | None = None,
) -> list[Passage]:
    """The best matches that fit in `tokens`, in their own order. Blocks."""
    scores = _word_scores(passages, question)
    best = max(scores, default=0) or 1
    scores = [score / best for score in scores]
    order = sorted(range(len(passages)), key=lambda index: -scores[index])
    if encoder and encoder.ready and passages:
        # Meaning finds "dog" in a clause about pets; words find names and numbers.
        shortlist = order[:_MOST_EMBEDDED]
        vectors = encoder.encode([question, *(passages[index].text for index in shortlist)])
        for index, likeness in zip(shortlist, vectors[1:] @ vectors[0], strict=True):
            scores[index] += 2.5 * max(float(likeness), 0)
        order.sort(key=lambda index: -scores[index])
    # Weak matches cost reading time and mislead a small model.
    order = [index for index in order if scores[index] >= 0.4 * scores[order[0]]]
    return _fitting(passages, order, tokens, estimate)


def spread(passages: Sequence[Passage], tokens: int, estimate: Estimate) -> list[Passage]:
    """The opening, then the most typical passage of each stretch of the text. Blocks."""
    everywhere = Counter(term for passage in passages for term in passage.terms)

    def typical(index: int) -> float:
        return sum(math.log(everywhere[term]) for term in passages[index].terms)

    sample = passages[:: max(1, len(passages) // 20)]
    usual = sum(estimate(passage.text) for passage in sample) / len(sample)
    count = max(1, min(int(tokens / usual) - 1, len(passages) - 1))
    edges = [1 + (len(passages) - 1) * step // count for step in range(count + 1)]
    picks = [max(range(a, b), key=typical) for a, b in pairwise(edges) if a < b]
    return _fitting(passages, [0, *reversed(picks)], tokens, estimate)


def in_parts(passages: Sequence[Passage], tokens: int, estimate: Estimate) -> list[str]:
    """All of the text, in runs of at most `tokens`. Blocks."""
    parts, used = [""], 0
    for passage in passages:
        size = estimate(passage.text)
        if used and used + size > tokens:
            parts.append("")
            used = 0
        parts[-1] += passage.text
        used += size
    return parts


def _word_scores(passages: Sequence[Passage], question: str) -> list[float]:
    """BM25, without its length term: passages are all about as long."""
    scores = [0.0] * len(passages)
    holders: dict[str, list[tuple[int, int]]] = {term: [] for term in terms(question)}
    for index, passage in enumerate(passages):
        for term in filter(holders.__contains__, passage.terms):
            holders[term].append((index, passage.terms[term]))
    for counts in holders.values():
        rarity = math.log(1 + (len(passages) - len(counts) + 0.5) / (len(counts) + 0.5))
        for index, count in counts:
            scores[index] += rarity * count / (count + 1.2)
    return scores


def _fitting(
    passages: Sequence[Passage], order: Sequence[int], tokens: int, estimate: Estimate
) -> list[Passage]:
    chosen: dict[str, int] = {}
    for index in order:
        text = passages[index].text
        if text not in chosen:
            tokens -= estimate(text) + 2
            if tokens < 0 and chosen:
                break
            chosen[text] = index
    return [passages[index] for index in sorted(chosen.values())]
