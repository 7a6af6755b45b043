"""A part that the host can't find. A model that passed the probe picks it from a short outline."""

import json
from contextlib import suppress
from dataclasses import replace

from bot.core.errors import ModelError
from bot.core.reply import excerpt
from bot.core.translation import ENGLISH, N_, _, speaking
from bot.pages.colour_names import family
from bot.pages.edit import asking
from bot.pages.edit.job import Ambiguous, Job
from bot.pages.lexicon import idle_words, stems
from bot.pages.outline import Outline
from bot.pages.target import Target, find, role_names
from bot.pages.target.loosely import resembling

_CHOOSER = (
    'Which part of this web page is meant? Answer {"part": "its number"} or {"part": "none"}.'
)
# What to list, and how many of each. A small model reads ten tokens a second.
_LISTED = {
    **dict.fromkeys(("nav", "logo", "header", "title", "subtitle", "footer", "sidebar"), 1),
    **dict.fromkeys(("cards", "pictures", "icons", "social links", "form", "table"), 1),
    **{"slideshow": 1, "section": 8, "button": 3, "strip": 3, "picture": 3},
}
_MOST_PARTS = 22
_LOSES_WORDS = ("remove", "set_text", "reword", "fragment", "translate")
_TOOK = N_("I took “{text}” to mean {part}.")
_GUESSED = N_("⚠️ Not confirmed: I guessed that “{text}” is {part}. Undo if it isn't.")
_IS_IT = N_(
    "I'm not sure what “{text}” is. Is it this part? If not, tell me some of the words in it."
)


async def part(job: Job, phrase: str) -> tuple[Target, str] | None:
    """The likeliest part, and what the caption says of it. No words are lost on a mere guess."""
    if phrase in job.guessed:
        return None
    text = excerpt(job.wish.as_written(phrase), 40)
    if like := resembling(job.outline, phrase):
        answers = len(job.chosen)
        parts = [job.choose(like.targets)]
        is_borne_out = like.is_plain or len(job.chosen) > answers  # The user has just picked it.
        choice: int | None = 0
    else:
        parts = _parts(job.outline) if job.writer.profile.reads_requests else []
        choice = await _choice(job, parts, phrase) if parts else None
        is_borne_out = choice is not None and _is_borne_out(job.outline, parts[choice], phrase)
    if choice is None:
        return None
    if (like and is_borne_out) or job.wish.kind not in _LOSES_WORDS:
        remark = _TOOK if is_borne_out else _GUESSED
        return parts[choice], _(remark, text=text, part=parts[choice].label)
    # The answer is the part's own number, so it holds whatever the model says the next time.
    pick = next(job.picks, None)
    if pick is None or not 0 <= pick < len(parts):
        labels = [""] * choice + [_("Yes: {part}", part=parts[choice].label)]
        raise Ambiguous(_(_IS_IT, text=text), labels)
    return parts[pick], _(_TOOK, text=text, part=parts[pick].label)


def _parts(outline: Outline) -> list[Target]:
    found: dict[object, Target] = {}
    for phrase, most in _LISTED.items():
        for target in [t for t in find(outline, phrase) if t.role and not t.is_page][:most]:
            words = (
                outline.name(target.nodes[0]) if outline.page.worded_in(target.nodes[:1]) else ""
            )
            label = (
                f"{target.label} (“{words}”)" if words and "“" not in target.label else target.label
            )
            found.setdefault(target.nodes, replace(target, label=label))
    return sorted([*found.values()][:_MOST_PARTS], key=lambda target: target.nodes[0].start)


def _line(outline: Outline, target: Target) -> str:
    colours = [family(colour) for colour in outline.page.paint(target.nodes[0])[:1]]
    is_up_top = target.role == "image" and outline.is_in(target.nodes[0], "header", "hero")
    notes = [*(c for c in colours if c != "white"), *["at the top"] * is_up_top]
    return ", ".join([target.label.removeprefix("the "), *notes])


async def _choice(job: Job, parts: list[Target], phrase: str) -> int | None:
    numbers = [str(number) for number in range(1, len(parts) + 1)]
    with speaking(ENGLISH):
        lines = [f"{n} {_line(job.outline, p)}" for n, p in enumerate(_parts(job.outline), 1)]
    one_of = {"type": "string", "enum": [*numbers, "none"]}
    job.on_progress(_("Looking for that part…"))
    with suppress(ModelError, ValueError, KeyError, TypeError):
        reply = await job.writer.write(
            asking.prompt("\n".join([_CHOOSER, *lines]), phrase),
            max_tokens=16,
            temperature=0,
            schema={"type": "object", "properties": {"part": one_of}, "required": ["part"]},
        )
        return numbers.index(json.loads(reply.text)["part"])
    return None


def _is_borne_out(outline: Outline, target: Target, phrase: str) -> bool:
    """Whether a telling word of the phrase is in the part's text or markup."""
    general = {name[0] for name in role_names() if len(name) == 1} | idle_words()
    markup = " ".join(outline.source.outer(node)[:5000] for node in target.nodes[:5])
    return not (set(stems(phrase)) - general).isdisjoint(stems(markup))
