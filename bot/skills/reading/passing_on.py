"""Hand a part of a file, word for word, to the skill for a note, a list, a reminder or a page."""

import asyncio
import re
from dataclasses import replace

from bot.core.errors import PocketdeskError
from bot.core.message import Quote
from bot.core.reply import excerpt, listed
from bot.language.phrasing import bare
from bot.media import sections
from bot.media.layout import PAGE_BREAK
from bot.skills.outcome import Outcome
from bot.skills.reading import hand, pointing, wording
from bot.skills.reading.wording import PHRASES
from bot.skills.turn import Turn

_MOST_SENTENCES = 5


async def pass_on(turn: Turn) -> Outcome | None:
    """The message is read again as a reply to that passage, with "that" in its place."""
    text, quote, replied_to = bare(turn.text), turn.message.quote, hand.replied_to(turn)
    usual, order = replied_to or hand.last_used(turn), PHRASES.whole("passing_on", text)
    if not (usual and order and (passage := PHRASES.whole("passage", order[1]))):
        return None
    said = {name: words for name, words in passage.groupdict().items() if words}
    is_reminder = bool(PHRASES.start("reminding", text))
    if "pronoun" in said and (quote or not hand.only_opened(turn)):
        return None  # It means the last answer.
    if is_reminder and ("heading" in said or "whole" in said):
        return None  # "Remind me about the rent" says all that it needs to.
    meant = await pointing.meant(turn, order[1], usual)
    files = await hand.load(turn, meant.ids)
    is_named = meant.by_name or any(wording.names_it(order[1], file.name) for file in files)
    is_plain = is_named or replied_to or turn.recall(hand.IN_HAND, just_now=True)
    if not files or not (is_plain or (hand.is_fresh(turn) and "whole" not in said)):
        return None
    names = listed([excerpt(file.name) for file in files])
    whole = names if is_reminder and "pronoun" in said else "\n\n".join(f.text for f in files)
    is_list = bool(PHRASES.find("to_a_list", text))
    if not (found := await asyncio.to_thread(_find, whole, said, is_list)):
        if "heading" in said or not is_plain:
            return None
        raise PocketdeskError(
            f"I can't tell which words of {names} you mean by “{order[1]}”. "
            "Name a heading, a page or a word that stands there."
        )
    asked = f"{text[: order.start(1)]}that{text[order.end(1) :]}"
    quoted = Quote(found.replace(PAGE_BREAK, "\n").strip())
    return await turn.handle(replace(turn.message, text=asked, quote=quoted, part=None))


def _find(text: str, said: dict[str, str], is_list: bool) -> str:
    if page := said.get("page"):
        return sections.on_page(text, int(page))
    if number := said.get("number"):
        return sections.numbered(text, number.rstrip("."))
    if not (subject := said.get("subject") or said.get("heading")):
        return text
    if section := sections.headed(text, subject, exactly="heading" in said):
        return section.items if is_list else "\n".join(section)
    lines = [] if "heading" in said else sections.mentioning(text, subject)
    if is_list and len(lines) == 1:  # "Ingredients: flour, eggs"
        return re.sub(r"^[^:]*: ", "", lines[0])
    return "\n".join(lines) if len(lines) <= _MOST_SENTENCES else ""
