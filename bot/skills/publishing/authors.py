"""“Who changed what?”, from the record of a draft's versions and of its copies in groups."""

from contextlib import suppress
from datetime import datetime

from bot.core.errors import PocketdeskError
from bot.core.record import Handling
from bot.core.reply import Reply, Span, bold, excerpt
from bot.core.translation import _
from bot.language.phrasing import keywords, stems
from bot.language.times.wording import short_moment
from bot.skills.drafts import delivery
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.publishing import naming
from bot.skills.publishing.requests import WhoChanged
from bot.skills.share.sending import require_member
from bot.skills.turn import Turn
from storage import drafts, people
from storage.drafts import Change, Draft

MOST_LISTED = 20


async def answer(turn: Turn, request: WhoChanged) -> Outcome | None:
    if not naming.has_one_in_hand(turn) and (request.about or request.whose):
        return None
    draft = (await delivery.addressed(turn)).draft
    records = [(draft.title, draft), *await _copies(turn, draft)]
    histories = {each: await drafts.history(turn.db, each) for _heading, each in records}
    found = {
        each: {n: change for n, change in history.items() if _fits(turn, request, n, change)}
        for each, history in histories.items()
    }
    text: list[str | Span] = []
    if not any(found.values()):
        found = histories
        text.append(
            _("No change in my record is described that way. This is what it has.") + "\n\n"
        )
    for heading, each in records:
        if found[each]:
            text += [bold(heading), await _lines(turn, each, found[each]), "\n\n"]
    await turn.open_draft(draft.id)
    # Translators: completes “I …”.
    summary = _("listed who changed what")
    return Outcome([Reply(text[:-1])], Handling.LOOKUP, tool=delivery.TOOL, summary=summary)


async def _copies(turn: Turn, draft: Draft) -> list[tuple[str, Draft]]:
    """Those in groups that the asker is in, if nobody else will read the answer."""
    found = []
    for copy in [] if turn.place.is_group else await drafts.copies(turn.db, draft.id):
        with suppress(PocketdeskError):
            group = await require_member(turn, await people.group(turn.db, copy.chat_id), "look")
            found.append((_("The copy in {group}", group=group.title), copy))
    return found


def _fits(turn: Turn, request: WhoChanged, number: int, change: Change) -> bool:
    is_the_asker = request.whose.lower() in ("i", "me", "my", "mine")
    whose = keywords(turn.sender.name if is_the_asker else request.whose)
    is_about = stems(request.about) <= stems(f"{delivery.version_name(number)} {change.summary}")
    return is_about and set(whose) <= set(keywords(change.author))


async def _lines(turn: Turn, draft: Draft, changes: dict[int, Change]) -> str:
    zone, kept = await zone_of(turn), await drafts.lineage(turn.db, draft)
    today, lines = turn.now.astimezone(zone).date(), [""]
    if len(changes) > MOST_LISTED:
        lines.append(
            _(
                "The latest {shown} of {total}. /versions has them all.",
                shown=MOST_LISTED,
                total=len(changes),
            )
        )
    for number, change in reversed([*changes.items()][:MOST_LISTED]):
        when = short_moment(datetime.fromtimestamp(change.at, zone), today)
        state = when if number in kept else _("{when}, since undone", when=when)
        lines.append(f"{number}. {change.author}: {excerpt(change.summary, 120)} ({state})")
    return "\n".join(lines)
