"""Set a routine. What can't be understood or checked is refused now, not when it falls due."""

from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.reply import excerpt
from bot.core.request import UNMARKED, Request
from bot.core.route import Route
from bot.core.translation import ENGLISH, N_, _
from bot.language.tongue import reading, tongue
from bot.skills import actions, connected, search
from bot.skills.everyday.turns import check_length
from bot.skills.everyday.zone import today_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import listing, setting
from bot.skills.reminders.requests import MAX_LENGTH, Remind
from bot.skills.routines.conditions import Condition, read_condition
from bot.skills.routines.plan import Plan, Step, needed_grants
from bot.skills.routines.requests import PHRASES, Routine
from bot.skills.turn import Turn
from bot.tools.reading import ReadFile, SearchFiles
from storage import inbox, reminders

MOST_ROUTINES = 40
_HOW = N_("Say when and what in one message, like “every morning at 7 send me my day”.")
_STORING = (Route.NOTE, Route.TODO, Route.REMINDER)


async def command(turn: Turn) -> Outcome:
    if turn.text.strip():
        return await create(turn, Routine.read(turn.text.strip(), {}, await today_of(turn)))
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    routines = [each for each in waiting if each.plan]
    if not routines:
        return say(_("No routines yet.") + " " + _(_HOW))
    return await listing.numbered(turn, routines)


async def create(turn: Turn, request: Routine) -> Outcome:
    check_length(request.words, MAX_LENGTH, "routine")
    if not request.about:
        return say(_(_HOW))
    waiting = await reminders.waiting(turn.db, turn.place.chat_id)
    if sum(bool(each.plan) for each in waiting) + len(request.when) > MOST_ROUTINES:
        raise PocketdeskError(
            _("A chat can have {limit} routines. Cancel some first.", limit=MOST_ROUTINES)
        )
    steps = await _log_reading(turn, request) or await _steps(turn, request.about)
    if condition := _condition(request, steps):  # Then only the known calls are made.
        steps = [steps[0].model_copy(update={"task": None, "goes_on": False})]
    steps = [step.model_copy(update={"language": tongue()}) for step in steps]
    plan = Plan(author=turn.sender, steps=steps, condition=condition)
    subject = f"{request.about} {request.condition}".strip()
    new = replace(await setting.blank(turn, subject, "routine"), plan=plan.model_dump_json())
    await needed_grants(turn, new)  # A call that can't work is refused before any question.
    return await setting.schedule(turn, new, request.when)


async def _log_reading(turn: Turn, request: Routine) -> list[Step]:
    """The condition says what "check the log" looks for, so all of the log is read for it."""
    if not (request.condition and (named := PHRASES.whole("watches_a_log", request.about))):
        return []
    turn.require_owner()
    with reading(ENGLISH):
        searches = (await actions.foresee(turn, f"check {named['log']} for errors"))[1]
    reads = [ReadFile(path=each.path) for each in searches if isinstance(each, SearchFiles)]
    return [Step(kind="action", words=request.about, calls=reads)] if reads else []


async def _steps(turn: Turn, words: str) -> list[Step]:
    requests, by = await turn.host.understand(turn, words)
    if turn.sender.is_owner and (call := await connected.exact_call(turn, words, requests, by)):
        return [Step(kind=call.tool, words=words, calls=[call])]
    sends = PHRASES.start("sends_me", words)
    if sends and not (requests and _can_wait(requests[0])):  # to this chat, then
        requests = (await turn.host.understand(turn, f"give me {words[sends.end() :]}"))[0]
    is_known = 0 < len(requests) <= inbox.MOST_PARTS and not words.startswith("/")
    if not (is_known and all(map(_can_wait, requests))):
        raise NotAllowedError(
            _(
                "I don't know how to do “{words}” by myself, so I set nothing. "
                "If it is for you to do, start with “remind me”.",
                words=excerpt(words, 200),
            )
        )
    return [await _step(turn, each) for each in requests]


def _can_wait(request: Request) -> bool:
    """Not one that continues a conversation, needs a question answered or sets a time itself."""
    stores = request.route in _STORING and not (request.looks or request.erases)
    is_blank = stores and not request.marks.keys() - {UNMARKED}
    is_blank |= "group" in request.parsers().keys() - request.marks.keys()
    return not (request.route is None or is_blank or isinstance(request, Remind | Routine))


async def _step(turn: Turn, request: Request) -> Step:
    words = request.words
    step = Step(
        kind=request.kind(), words=words, marks=request.marks, points_back=request.points_back
    )
    if request.route is Route.SEARCH:
        words = (
            words[sends.end() :].strip() if (sends := PHRASES.start("sends_me", words)) else words
        )
        return step.model_copy(update={"words": words, "calls": [search.call_for(words)]})
    if request.route is not Route.ACTION:
        return step
    turn.require_owner()
    task, calls, goes_on = await actions.foresee(turn, words)
    return step.model_copy(update={"task": task, "calls": calls, "goes_on": goes_on})


def _condition(request: Routine, steps: list[Step]) -> Condition | None:
    if not request.condition:
        return None
    calls = steps[0].calls
    is_known = not steps[0].goes_on or all(isinstance(each, ReadFile) for each in calls)
    condition = read_condition(request.condition, request.about, calls)
    if condition is None or steps[1:] or not is_known:
        raise NotAllowedError(
            _(
                "I can't check “{condition}”, so I set nothing. I can run a "
                "command or read a file or page, and tell you only if it fails, shows errors, "
                "changes or contains a word. Without the condition, I'd tell you every time.",
                condition=excerpt(request.condition, 200),
            )
        )
    # "Tell me if they pass" asks whether they do.
    asks_whether = condition.test == "passes" and not PHRASES.find("insists", request.condition)
    return None if asks_whether else condition
