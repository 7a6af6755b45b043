"""What the conversation tells the readers."""

from collections.abc import Iterator

from bot.core.route import Context, Route
from bot.language.phrasing import keywords, stems
from bot.skills.asking import open_questions
from bot.skills.drafts.delivery import bearings, mentions
from bot.skills.everyday.zone import today_of
from bot.skills.lanes import Lane
from bot.skills.turn import Turn
from storage import corrections, notes, reminders, todos


async def context_of(turn: Turn) -> Context:
    conversation, facts = turn.conversation, set(_facts(turn))
    facts.update(await mentions(turn), await bearings(turn))
    replying = "quoted draft" in facts
    in_hand = replying or turn.lanes.busy(Lane.DRAFT)
    learnt = await corrections.for_user(turn.db, turn.sender.id)
    return Context(
        draft_open=replying or turn.has_draft,
        previous=conversation.previous.route if conversation.previous else None,
        turns_since_draft=0 if in_hand else conversation.turns_since_draft,
        seconds_since_draft=0 if in_hand else turn.now.timestamp() - conversation.draft_touched_at,
        replying_to_draft=replying,
        corrections=[(text, Route(route)) for text, route in learnt],
        today=await today_of(turn),
        questions=open_questions(turn),
        facts=facts,
    )


async def saved_things(turn: Turn) -> dict[str, str]:
    """For the model as a reader: the item, reminder and note that share most with the message."""
    db, chat_id, words = turn.db, turn.place.chat_id, keywords(turn.text)
    found = await notes.with_words(db, chat_id, words, 1, every=False) if words else []
    texts = {
        "item": [each.text for each in await todos.items(db, chat_id) if not each.done],
        "reminder": [each.text for each in await reminders.waiting(db, chat_id)],
        "note": [each.text[:200] for each in found],
    }
    said, saved = stems(turn.text), {}
    for sort, each in texts.items():
        shared = {text: len(said & stems(text)) for text in each}
        most = max([1, *shared.values()])
        best = [text for text in shared if shared[text] == most]
        if len(best) == 1:
            saved[sort] = best[0]
    return saved


def _facts(turn: Turn) -> Iterator[str]:
    for key in turn.conversation.memory:
        name = key.removesuffix(f" {turn.sender.id}")
        yield name
        if turn.recall(key, just_now=True) is not None:
            yield f"just {name}"
    if quote := turn.message.quote:
        yield from ("quote", f"quoted {(quote.ref or '').partition(':')[0]}")
        if quote.attachments:
            yield "quoted file"
    if any(other is not turn and not other.message.signal for other in turn.lanes.turns):
        yield "running"
    previous = turn.conversation.previous
    if previous and previous.message.part and previous.message.part.reported_by:
        yield "after several"
