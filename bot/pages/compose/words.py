"""Ask the model for each section's words, one short question at a time.

It never sees its earlier answers: it would repeat them in every section.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.core.translation import N_, _, speaking
from bot.language.tongue import tongue
from bot.model.prompt import exchanges, system, user
from bot.model.writer import Completion, Writer
from bot.pages.compose import answers
from bot.pages.compose.language import asking_for, tokens_a_word
from bot.pages.compose.opening import PageKind
from bot.pages.compose.section import Design, Item, Section
from bot.pages.compose.subject import Subject

MOST_ITEMS = 12
_MOST_DESCRIBED = 6
_SPARE_NAMES = 2
_SURE_ENOUGH = 0.3

_ROLE = system("You write short, concrete website text, in plain words and short sentences.")
# Examples teach format and brevity better than any instruction, and several on unlike subjects
# lend the answer none of theirs. Paragraphs get none, because even so a subject seeps into them.
_HEADLINES = (
    {
        # Translators: a sample slogan, which the model is shown.
        "a piano tuner": N_("Bring out the best in your piano."),
        # Translators: a sample slogan, which the model is shown.
        "a rowing club": N_("Get out on the river with us."),
        # Translators: a sample slogan, which the model is shown.
        "a candle maker": N_("Light up your evenings."),
    },
    {
        "a locksmith": "Quick, careful help when you are locked out.",
        "a kite festival": "A whole day of kites and colour.",
        "a map shop": "Fine maps for walkers and sailors.",
    },
)
_LISTS = (
    {
        "List 2 exhibits at a science museum.": (
            # Translators: a sample list, which the model is shown. Keep the numbers and “ - ”.
            N_(
                "1. Moon rock - Touch a piece of the Moon 2. Steam hall - Giant engines, "
                "still at work"
            )
        ),
        "List 2 typical services of a tailor.": (
            # Translators: a sample list, which the model is shown. Keep the numbers and “ - ”.
            N_("1. Alterations - Hems and waists made to fit 2. Bespoke - A suit cut for you alone")
        ),
    },
    {
        "List 2 typical services of a clockmaker.": (
            "1. Repairs - Stopped clocks set going again\n2. Valuations - Learn what it is worth"
        ),
        "List 2 attractions at an aquarium.": (
            "1. Shark tunnel - Walk under the hunters\n2. Rock pool - Hold a starfish in your hand"
        ),
    },
)
_SLOGANS = tuple(
    {PageKind.headline.format(it=it): line for it, line in lines.items()} for lines in _HEADLINES
)
_Examples = Sequence[Mapping[str, str]]
_NO_EXAMPLES: _Examples = ({},)
_SHOWN = "\n".join([_ROLE.text, *(a for each in (*_HEADLINES, *_LISTS) for a in each.values())])
_TOKENS_AN_ITEM = {"quotes": 40, "faq": 44, "tags": 16, "timeline": 22, "gallery": 16}
# The usual penalty steers a model off the subject's own words, so only a hotter try has one.
_TRIES = ((0.0, 1.0), (0.5, 1.1))
_PROSE_TRIES = _HEADLINE_TRIES = 3
_FLUENT_ENOUGH = 0.32
_FEWEST_WORDS = 9
_FIRST_WORDS = re.compile(r' Start with "(\w+)[^"]*"[^.]*\.')


class Copywriter:
    def __init__(self, writer: Writer, request: str, kind: PageKind, subject: Subject) -> None:
        """It writes in `tongue()`, so make it and use it while `reading` the page's language."""
        self._writer, self._kind, self._subject = writer, kind, subject
        self._is_small = not writer.profile.follows_instructions
        self._slogans: _Examples = _SLOGANS
        self._lists: _Examples = _LISTS
        shown = _SHOWN
        self._ending = asking_for(tongue())
        if self._ending:  # Shown English answers, a small model gives one.
            self._slogans, self._lists = [self._translated(_SLOGANS)], [self._translated(_LISTS)]
            shown = "\n".join([*self._slogans[0].values(), *self._lists[0].values()])
        # An article may speak of years and amounts; a business's would be invented.
        self.known = answers.Known(request, kind.titled_by == "subject", shown, self._is_small)

    def _translated(self, examples: _Examples) -> dict[str, str]:
        with speaking(tongue()):
            return {ask + self._ending: _(answer) for ask, answer in examples[0].items()}

    async def tagline(self, above: str) -> str:
        """`above` is what the header already says."""
        if not self._kind.headline:
            return ""
        ask = self._kind.headline.format(it=self._subject.unnamed, named=self._subject.named)
        examples = self._slogans if self._kind.has_slogan else _NO_EXAMPLES
        fluencies = {"": 0.0}
        for attempt in range(_HEADLINE_TRIES):
            answer = await self._answer(ask, 28, attempt, examples)
            if found := answers.tagline(answer.text, answer.cut_off, self.known, above):
                fluencies[found] = answer.fluency(found)
                if fluencies[found] >= _FLUENT_ENOUGH or attempt or not self._is_small:
                    break
        return max(fluencies, key=fluencies.__getitem__)

    async def fill(self, section: Section) -> None:
        """Write whatever the section still lacks. `section.unwritten` tells of a failure."""
        design = section.design
        count = min(section.count or design.count, MOST_ITEMS)
        was_described = _is_described(section)
        ask = self._question(design.ask, section, count + _SPARE_NAMES * design.is_knowledge)
        if design.layout == "prose" and all(item.is_sample for item in section.items):
            section.text = await self._prose(ask)
            section.unwritten = not section.text
        elif not section.items:
            section.items = await (
                self._one_by_one(section, count)
                if count <= len(design.ask_each)
                else self._list(ask, design, count)
            )
            section.unwritten = not section.items
        elif design.layout == "faq":
            await self._reply_to(section)
        if was_described or not 0 < len(section.items) <= _MOST_DESCRIBED:
            return
        can_describe = not (self._ending and self._is_small)  # `answers.items` says why.
        if design.describe and can_describe and not _is_described(section):
            await self._describe(section)
        if design.explain and not (design.describe and _is_described(section)):
            await self._explain(section)

    def _question(self, form: str, section: Section, count: int, item: str = "") -> str:
        kind, subject = self._kind, self._subject
        for part in ("introduce", "story", "audience"):
            form = form.replace(f"{{{part}}}", getattr(kind, part))
        return form.format(
            count=count,
            item=item,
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
            answer = await self._answer(
                f"{self._subject.facts}\n{ask}".strip(), 64, attempt, until=answers.is_long_enough
            )
            found = answers.prose(answer.text, answer.cut_off, self.known)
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
                ask, len(given) * 32, attempt, self._lists, items=len(given)
            )
            texts = _texts_for(
                given, answers.items(answer.text, answer.cut_off, "cards", self.known)
            )
            if all(texts):  # A list that is described only in part looks broken.
                for item, text in zip(given, texts, strict=True):
                    item.text = text
                return

    async def _reply_to(self, section: Section) -> None:
        """One question at a time: given several, the model runs its answers together."""
        for item in section.items:
            ask = (
                f'You run {self._subject.named}. A customer asks: "{item.title}" '
                "Reply in one friendly sentence."
            )
            item.text = item.text or await self._sentence(ask)
        section.items = [item for item in section.items if item.text or not item.is_sample]
        section.unwritten = not section.items

    async def _one_by_one(self, section: Section, count: int) -> list[Item]:
        asks = (self._question(form, section, 1) for form in section.design.ask_each[:count])
        said = [await self._sentence(ask) for ask in asks]
        return [Item(words) for words in dict.fromkeys(said) if words]

    async def _explain(self, section: Section) -> None:
        """In a list the model describes a castle as "a castle"; asked for one, it knows more."""
        design = section.design
        are_names = design.is_knowledge or design.describe
        for item in section.items:
            said = await self._sentence(self._question(design.explain, section, 1, item.title))
            short = answers.definition(said) if are_names and self._is_small else said.rstrip(".")
            item.text = short or item.text or said.rstrip(".")

    async def _sentence(self, ask: str) -> str:
        for attempt in range(len(_TRIES)):
            answer = await self._answer(ask, 48, attempt, until=answers.is_long_enough)
            if found := answers.prose(answer.text, answer.cut_off, self.known):
                return found[0].title
        return ""

    async def _list(self, ask: str, design: Design, count: int) -> list[Item]:
        """Too few items bring a second try."""
        best: list[Item] = []
        layout, most = design.layout, count + _SPARE_NAMES * design.is_knowledge
        tokens = most * _TOKENS_AN_ITEM.get(layout, 32)
        examples = _NO_EXAMPLES if design.in_sentences else self._lists
        for attempt in range(len(_TRIES)):
            answer = await self._answer(ask, tokens, attempt, examples, items=most)
            found = answers.items(answer.text, answer.cut_off, layout, self.known)[:most]
            if design.is_knowledge:
                found = [item for item in found if answer.sureness(item.title) >= _SURE_ENOUGH]
            best = max(best, found[:count], key=len)
            # Pressed for one more name than it knows, a model makes one up.
            if len(best) >= (min(count, 2) if design.is_knowledge else count - count // 4):
                break
        return best

    async def _answer(
        self,
        ask: str,
        tokens: int,
        attempt: int = 0,
        examples: _Examples = _NO_EXAMPLES,
        *,
        items: int = 0,
        until: Callable[[str], bool] | None = None,
    ) -> Completion:
        """Attempts go through the sets of examples first, as more heat gives sillier words."""
        heat, which = divmod(attempt, len(examples))
        temperature, penalty = _TRIES[min(heat, 1)]
        if self._ending:
            ask = _FIRST_WORDS.sub(_voice, ask) + self._ending
            tokens *= tokens_a_word(tongue())
        answer = await self._writer.write(
            [_ROLE, *exchanges(examples[which].items()), user(ask)],
            max_tokens=self._writer.profile.scaled(tokens * 3 // 2 if heat else tokens),
            temperature=temperature,
            repeat_penalty=penalty,
            stop=[f"\n{items + 1}."] if items else [],
            on_text=until,
            with_odds=True,
        )
        return replace(answer, cut_off=answer.cut_off or bool(until and until(answer.text)))


def _voice(first_words: re.Match[str]) -> str:
    """English first words would bring an English answer."""
    number = {"We": "plural", "I": "singular"}.get(first_words[1])
    return f" Use the first person {number}." if number else ""


def _is_described(section: Section) -> bool:
    return any(item.text for item in section.items)


def _texts_for(given: list[Item], written: list[Item]) -> list[str]:
    """Each item's description, found by its name."""
    texts = []
    for item in given:
        scores = [_likeness(item.title.lower(), each.title.lower()) for each in written]
        texts.append(written.pop(scores.index(max(scores))).text if any(scores) else "")
    return texts


def _likeness(name: str, written: str) -> int:
    """Shared words count most. A model also shortens names: "Choc chip" for "Chocolate"."""
    shared = {*re.findall(r"\w+", name)} & {*re.findall(r"\w+", written)}
    return 2 * len(shared) + name.startswith(written[:4])
