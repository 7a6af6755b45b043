"""Ask the model for each section's words, one short question at a time.

It never sees its earlier answers: it would repeat them in every section.
"""

import re
from collections.abc import Callable, Sequence

from bot.model.prompt import Prompt, assistant, system, user
from bot.model.writer import Writer
from bot.pages.compose import answers
from bot.pages.compose.opening import PageKind
from bot.pages.compose.section import Design, Item, Section
from bot.pages.compose.subject import Subject

MOST_ITEMS = 12
_MOST_DESCRIBED = 6

_ROLE = system("You write short, concrete website text, in plain words and short sentences.")
# Examples teach format and brevity better than any instruction, and several on unlike subjects
# lend the answer none of theirs. Paragraphs get none, because even so a subject seeps into them.
_SLOGAN_EXAMPLES = (
    user("Write a slogan of under 8 words for a locksmith."),
    assistant("Back through your door in no time."),
    user("Write a slogan of under 8 words for a kite festival."),
    assistant("Fill the sky with colour."),
)
_LIST_EXAMPLES = (
    user("List 2 exhibits at a science museum."),
    assistant(
        "1. Moon rock - Touch a piece of the Moon\n2. Steam hall - Giant engines, still at work"
    ),
    user("List 2 typical services of a tailor."),
    assistant(
        "1. Alterations - Hems and waists made to fit\n2. Bespoke - A suit cut for you alone"
    ),
)
_FROM_THE_EXAMPLES = (
    "science_museum moon_rock steam_hall giant_engine piece_of_the_moon hems_and_waists suit_cut "
    "through_your_door fill_the_sky"
)
_TOKENS_AN_ITEM = {"cards": 26, "prices": 26, "faq": 44, "tags": 16, "timeline": 22, "gallery": 16}
# The usual penalty steers a model off the subject's own words, so only a second try has one.
_TRIES = ((0.1, 1.0), (0.6, 1.1))
_PROSE_TRIES = 3
_FEWEST_WORDS = 12


class Copywriter:
    def __init__(self, writer: Writer, request: str, kind: PageKind, subject: Subject) -> None:
        self._writer, self._kind, self._subject = writer, kind, subject
        # An article may speak of years and amounts; a business's would be invented.
        self._known = answers.Known(request, kind.titled_by == "subject", _FROM_THE_EXAMPLES)

    async def tagline(self, above: str) -> str:
        """`above` is what the header already says."""
        if not self._kind.headline:
            return ""
        ask = self._kind.headline.format(it=self._subject.unnamed, named=self._subject.named)
        for attempt in range(len(_TRIES)):
            answer = await self._answer(ask, 28, attempt, _SLOGAN_EXAMPLES)
            if found := answers.tagline(*answer, self._known, above):
                return found
        return ""

    async def fill(self, section: Section, others: Sequence[Section] = ()) -> None:
        """Write whatever the request did not give. `section.unwritten` tells of a failure."""
        design = section.design
        earlier = "".join(
            f"{other.heading}: {', '.join(item.title for item in other.items)}.\n"
            for other in others
            if other.design.name == design.builds_on and other.items
        )
        if not section.items:
            await self._invent(section, earlier)
        is_bare = section.items and not any(item.text for item in section.items)
        # What a price of the user's own buys is not for the model to guess.
        is_theirs = design.usual and not all(item.is_sample for item in section.items)
        if is_bare and design.describe and not is_theirs and len(section.items) <= _MOST_DESCRIBED:
            await self._describe(section)

    async def _invent(self, section: Section, earlier: str) -> None:
        design = section.design
        count = min(section.count or design.count, MOST_ITEMS)
        ask = earlier + self._question(design.ask, section, count)
        if design.layout == "prose":
            section.text = await self._prose(ask)
        else:
            section.items = await self._list(ask, design, count, self._named_in(earlier))
        section.unwritten = not (section.text if design.layout == "prose" else section.items)

    def _named_in(self, earlier: str) -> set[str]:
        """The ingredients that a dish is named for, which a model's method may forget."""
        return {stem for stem in _stems(self._subject.named) & _stems(earlier) if len(stem) > 3}

    def _question(self, form: str, section: Section, count: int) -> str:
        kind, subject = self._kind, self._subject
        for part in ("introduce", "story", "audience"):
            form = form.replace(f"{{{part}}}", getattr(kind, part))
        return form.format(
            count=count,
            heading=section.heading,
            lower=section.heading.lower(),
            voice=kind.voice,
            it=subject.unnamed,
            named=subject.named,
            facts=subject.facts,
            at_place=subject.at_place,
        ).strip()

    async def _prose(self, ask: str) -> str:
        """Sentences that invent facts are dropped, so what is left may be too thin to keep."""
        best = ""
        for attempt in range(_PROSE_TRIES):
            text, cut_off = await self._answer(
                f"{self._subject.facts}\n{ask}".strip(), 64, attempt, until=answers.is_long_enough
            )
            found = answers.prose(text, cut_off, self._known)
            best = max([best, *(item.title for item in found)], key=len)
            if len(best.split()) >= _FEWEST_WORDS or (best and attempt):
                break
        return best

    async def _describe(self, section: Section) -> None:
        given = section.items
        names = "\n".join(f"{number}. {item.title}" for number, item in enumerate(given, 1))
        ask = f"{self._question(section.design.describe, section, len(given))}\n{names}"
        for attempt in range(len(_TRIES)):
            answer = await self._answer(
                ask, len(given) * 32, attempt, _LIST_EXAMPLES, items=len(given)
            )
            texts = _texts_for(given, answers.items(*answer, "cards", self._known))
            if all(texts):  # A list that is described only in part looks broken.
                for item, text in zip(given, texts, strict=True):
                    item.text = text
                return

    async def _list(self, ask: str, design: Design, count: int, needed: set[str]) -> list[Item]:
        """A second, freer try follows an answer with too few items, or without a needed word."""

        def merit(found: list[Item]) -> tuple[bool, int]:
            return needed <= _stems(" ".join(item.title for item in found)), len(found)

        best: list[Item] = []
        layout, most = design.layout, count + design.spare
        examples = () if design.in_sentences else _LIST_EXAMPLES
        for attempt in range(len(_TRIES)):
            tokens = most * _TOKENS_AN_ITEM.get(layout, 26)
            text, cut_off = await self._answer(ask, tokens, attempt, examples, items=most)
            best = max(best, answers.items(text, cut_off, layout, self._known)[:most], key=merit)
            if merit(best) >= (True, count - count // 4):
                break
        return best

    async def _answer(
        self,
        ask: str,
        tokens: int,
        attempt: int = 0,
        examples: Prompt = (),
        *,
        items: int = 0,
        until: Callable[[str], bool] | None = None,
    ) -> tuple[str, bool]:
        """The text, and whether it was cut short."""
        temperature, penalty = _TRIES[min(attempt, 1)]
        answer = await self._writer.write(
            [_ROLE, *examples, user(ask)],
            max_tokens=tokens * 3 // 2 if attempt else tokens,
            temperature=temperature,
            repeat_penalty=penalty,
            stop=[f"\n{items + 1}."] if items else [],
            on_text=until,
        )
        return answer.text, answer.cut_off or bool(until and until(answer.text))


def _texts_for(given: list[Item], written: list[Item]) -> list[str]:
    """Each item's description, found by the words of its name."""
    texts = []
    for item in given:
        shared = [len(_words(item.title) & _words(each.title)) for each in written]
        texts.append(written.pop(shared.index(max(shared))).text if any(shared) else "")
    return texts


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in _words(text) - {"with"}}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
