"""Short questions to the model, and refusing the answers that cannot be used."""

import re

from bot.core.translation import ENGLISH, _
from bot.language.tongue import tongue
from bot.model.prompt import Prompt, exchanges, system, user
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Job
from bot.pages.lexicon import table
from bot.pages.source import without_data

_PREAMBLE = re.compile(
    r"(?i)\A(?:sure\b[^\n]*\n|here(?:'s| is| are)\b[^\n:]*:|(?:new |rewritten )?text:)\s*"
)
_NOT_COPY = re.compile(
    r"(?i)```|<[a-z!/]|\bas an ai\b|^i(?:'m| am) (?:sorry|unable)|^i can(?:no|')t\b|\[[^\]]*\]"
)


def prompt(role: str, question: str, example: tuple[str, str] | None = None) -> Prompt:
    return [system(role), *exchanges([example] if example else []), user(without_data(question))]


def in_its_language(job: Job) -> str:
    """To end a request for words. A model answers in the language that it is asked in."""
    code = job.page.language
    if code == tongue() == ENGLISH:
        return ""
    names = {each: name for name, each in table("words")["languages"].items()}
    return f"\nWrite in {names.get(code, 'the language of the page')}."


async def code(job: Job, lines: Prompt, max_tokens: int) -> str:
    """An answer up to the end of its first code block. A second attempt has more freedom."""
    temperature = 0.7 if job.attempt else 0.2
    # Most of the answer must repeat the code that was shown, so repeats get no penalty.
    completion = await job.writer.write(
        lines, max_tokens=max_tokens, temperature=temperature, stop=["\n```\n"], repeat_penalty=1.0
    )
    if completion.cut_off:
        raise EditError(_("The model's answer was cut off."))
    return completion.text.strip()


def _has_a_paragraph(so_far: str) -> bool:
    return "\n" in _PREAMBLE.sub("", so_far.lstrip()).lstrip() and not so_far.rstrip().endswith(":")


async def words(job: Job, lines: Prompt, max_tokens: int) -> str:
    """One paragraph of plain text for the page."""
    # A penalty on repeats steers the model off the subject, so only a second attempt has one.
    temperature, penalty = (0.8, 1.1) if job.attempt else (0.3, 1.0)
    completion = await job.writer.write(
        lines,
        max_tokens=max_tokens,
        temperature=temperature,
        on_text=_has_a_paragraph,
        repeat_penalty=penalty,
    )
    text, more, _rest = _PREAMBLE.sub("", completion.text.strip()).partition("\n")
    if completion.cut_off and not more:
        raise EditError(_("The model's answer was cut off."))
    text = re.sub(r'\A["“](.*)["”]\Z', r"\1", text.replace("**", "").strip())
    if not text or _NOT_COPY.search(text):
        raise EditError(_("The model gave me no usable words."))
    return text
