"""Words that the reader could not follow. A model that passed the probe proposes a change."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from bot.core.errors import ModelError
from bot.core.reply import excerpt
from bot.core.translation import _
from bot.pages.edit import asking, focus
from bot.pages.edit.job import IT, Job
from bot.pages.lexicon import idle_words, is_a_noun, says, stems
from bot.pages.outline import Outline
from bot.pages.source import Node
from bot.pages.target import Target

_READER = (
    "The user wants to change one line of their web page. Answer in JSON. "
    '"line" is the number of the line that is now wrong. "do" is "reword", "remove" or "other". '
    '"words" are its new words, copied from the message.\n'
)
_EXAMPLE = (
    "1 Our team\n2 Ana Diaz\n3 Trainee\nMessage: Ana got promoted, she's the Shop Manager",
    '{"line": "3", "do": "reword", "words": "Shop Manager"}',
)
_MOST_LINES, _LONGEST_MESSAGE = 12, 200


async def proposed(job: Job) -> Job | None:
    """Raises Ambiguous until the user has agreed. New words are cut from the message."""
    said = job.wish.said
    if not job.writer.profile.reads_requests or job.wish.other or len(said) > _LONGEST_MESSAGE:
        return None
    if not (lines := _lines_for(job.outline, said)) or not (answer := await _answer(job, lines)):
        return None
    line, action, words = answer
    old = f"“{job.outline.name(line, 40)}”"
    given = re.search(rf"(?i)(?<!\w){re.escape(words.strip(' .'))}(?!\w)", said) if words else None
    if action == "remove" and says("takes_away", job.wish.gist):
        wish = replace(job.wish, kind="remove", where=IT)
        job.confirm(_("I'm not sure that I read that right. Should I remove this?"), old)
    elif action == "reword" and given and stems(given[0]) != job.outline.stems_of(line):
        wish = replace(job.wish, kind="set_text", where=IT, value=given[0])
        question = _("I'm not sure that I read that right. Should I change this?")
        job.confirm(question, f"{old} → “{excerpt(given[0])}”")
    else:
        return None
    return replace(job, wish=wish, last=Target((line,), old))


def _lines_for(outline: Outline, said: str) -> list[Node]:
    """Those of the item that it names, and those that share most words with it."""
    words = {w for w in stems(said) if len(w) > 2 and not is_a_noun(w)} - idle_words()
    named = focus.named_in(outline, said)
    shared = {node: len(words.intersection(outline.stems_of(node))) for node in outline.all_blocks}
    likely = sorted(filter(shared.__getitem__, shared), key=lambda node: -shared[node])
    lines = dict.fromkeys([*(outline.blocks(named[:1]) if named else ()), *likely])
    return sorted([n for n in lines if n.written][:_MOST_LINES], key=lambda node: node.start)


async def _answer(job: Job, lines: list[Node]) -> tuple[Node, str, str] | None:
    numbers = [str(number) for number in range(1, len(lines) + 1)]
    listing = (f"{n} {job.outline.name(line, 50)}" for n, line in zip(numbers, lines, strict=True))
    fields = {
        "line": {"type": "string", "enum": numbers},
        "do": {"type": "string", "enum": ["reword", "remove", "other"]},
        "words": {"type": "string"},
    }
    job.on_progress(_("Looking for that part…"))
    with suppress(ModelError, ValueError, KeyError, TypeError):
        reply = await job.writer.write(
            asking.prompt(_READER, "\n".join([*listing, f"Message: {job.wish.said}"]), _EXAMPLE),
            max_tokens=70,
            temperature=0,
            schema={"type": "object", "properties": fields, "required": list(fields)},
            repeat_penalty=1,
        )
        given = json.loads(reply.text)
        return lines[numbers.index(given["line"])], given["do"], str(given["words"])
    return None
