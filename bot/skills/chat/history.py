"""Builds chat prompts that only grow at the end, so that the server's cache keeps serving."""

from collections.abc import Sequence

from bot.model.prompt import Line, assistant, exchanges, system, user
from bot.model.writer import Writer
from storage.conversations import Exchange

OPENING = (
    system(
        "You are Pocketdesk, a helpful personal assistant in a phone chat. Answer briefly and "
        "plainly. If you do not know, say so. Never claim to have done or saved anything."
    ),
)
ANSWER_ROOM = 512


def prompt_for(history: Sequence[Exchange], asked: str) -> list[Line]:
    return [*OPENING, *exchanges((each.asked, each.answer) for each in history), user(asked)]


def worth_keeping(writer: Writer, history: Sequence[Exchange], asked: str) -> Sequence[Exchange]:
    """All of the history while it fits and is quick to read, else a short recent part.

    Any trim has the rest read again, so it is one large cut, made rarely.
    """
    affordable = writer.profile.history_to_reread
    whole = prompt_for(history, asked)
    is_light = writer.estimate(whole[:-1]) <= writer.profile.history_while_cached
    if is_light and writer.room(whole) >= ANSWER_ROOM and writer.unread(whole[:-1]) <= affordable:
        return history
    room = writer.room(prompt_for((), asked)) - ANSWER_ROOM
    allowance = min(affordable - writer.estimate(OPENING), room / 2)
    kept, used = 0, 0
    for exchange in reversed(history):
        used += writer.estimate([user(exchange.asked), assistant(exchange.answer)])
        # The last exchange is what "that" means, so it stays even when slow to read.
        if used > (allowance if kept else room):
            break
        kept += 1
    return history[len(history) - kept :]
