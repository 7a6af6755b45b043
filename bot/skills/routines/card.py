"""Say exactly what a routine will do and when, and ask for the grants that it needs."""

from collections.abc import Sequence

from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, bold
from bot.core.request import UNMARKED
from bot.skills.asking import expect
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import book
from bot.skills.reminders.requests import ShowRoutine
from bot.skills.routines.plan import ABILITY, Plan, Step, needed_grants
from bot.skills.routines.requests import AgreeInWords
from bot.skills.turn import Turn
from bot.tools.browsing import WebRead, WebSearch
from bot.tools.commands import RunCommand
from bot.tools.gate import described
from bot.tools.sandbox import Mode
from bot.tools.tool import Words, visible
from storage import grants
from storage.grants import StandingGrant
from storage.reminders import Reminder

_MODES = {
    Mode.SANDBOX: "In the sandbox…",
    Mode.NETWORK: "With the network…",
    Mode.OUTSIDE: "Outside the sandbox…",
}
_TERMS = (
    "If you approve, I'll do exactly this on this schedule without asking again. A time that I "
    "miss is made up once. /permissions revokes it."
)


async def show(turn: Turn, request: ShowRoutine) -> Outcome:
    """For a routine that has just been given its time."""
    routine = request.routine
    assert routine
    if needed := await needed_grants(turn, routine):
        await expect(turn, AgreeInWords(), "yes", never_mind="", stays_open=False)
        return await ask(turn, routine, needed)
    text: Words = ["🔁 Routine set for ", *_described(turn, routine, [])]
    buttons = [
        Button("Just remind me", f"routine:{routine.id}:remind"),
        Button("Cancel routine", f"rem:{routine.id}:cancel"),
    ]
    reply = Reply(text, [buttons], ref=f"reminder:{routine.id}")
    return Outcome([reply], Handling.ACTION, tool=ABILITY, summary="set a routine")


async def ask(
    turn: Turn, routine: Reminder, needed: Sequence[StandingGrant], why: str = "", due: bool = False
) -> Outcome:
    """With `due`, its time has come, and approving also runs it."""
    await grants.put(turn.db, routine.id, needed)
    name, plan = f"routine:{routine.id}:{turn.id}:{due:d}", Plan.of(routine)
    text: Words = [f"{why}\n" if why else "", bold("Approval needed"), "\n🔁 A routine for "]
    text += [*_described(turn, routine, needed, due), f"\n\n{_TERMS}"]
    if turn.place.is_group:
        text.append(" The output will show here, to everyone in this group.")
    approve = Button("✅ Approve", f"{name}:approve", colour="green")
    rows = [[approve, Button("🚫 Deny", f"{name}:deny", colour="red")]]
    commands = [call for step in plan.steps for call in step.calls if isinstance(call, RunCommand)]
    if commands and (await gate_of(turn).desk()).has_sandbox:
        now = plan.mode or commands[0].mode or await gate_of(turn).default_mode(turn.db)
        others = ((n, mode) for n, mode in enumerate(Mode) if mode is not now)
        rows.append([Button(_MODES[mode], f"{name}:{n}:mode") for n, mode in others])
    reply = Reply(text, rows, ref=f"reminder:{routine.id}")
    summary = "asked for your approval of a routine"
    return Outcome([reply], Handling.ACTION, Status.WAITING, ABILITY, summary)


async def insist(turn: Turn) -> Outcome:
    return say("Tap Approve on the card. Nothing runs on words alone.", status=Status.WAITING)


def approved(turn: Turn, routine: Reminder, given: Sequence[StandingGrant], due: bool) -> Reply:
    text: Words = [f"✅ Approved by {turn.sender.name}.\n🔁 Routine set for "]
    text += _described(turn, routine, given, due)
    cancel = [[Button("Cancel routine", f"rem:{routine.id}:cancel")]] * (routine.state == "waiting")
    return Reply(text, cancel, ref=f"reminder:{routine.id}", replaces=turn.message.message_id)


def _described(
    turn: Turn, routine: Reminder, needed: Sequence[StandingGrant], due: bool = False
) -> Words:
    plan, goes_on = Plan.of(routine), routine.state == "waiting"
    text: Words = ["now, and for " if goes_on else "now"] if due else []
    text += book.stated_time(routine, turn.now) if goes_on else []
    text += ["\n", bold(visible(routine.text))]
    text += [piece for each in needed for piece in ("\n\n", *described(each))]
    lines = [_told(step) for step in plan.steps]
    lines += [plan.condition.promise] if plan.condition else []
    return [*text, *(f"\n{line}" for line in dict.fromkeys(lines) if line)]


def _told(step: Step) -> str:
    """What no preview says."""
    match step.calls:
        case [WebSearch(query=query)]:
            return f"I'll search the web for “{query}”."
        case [WebRead(url=url)]:
            return f"I'll read {url}."
    if step.goes_on and step.calls:
        return "I'll work out the rest each time, and ask you then before any change or command."
    if step.goes_on:
        return "I'll work out the steps each time, and ask you then before any change or command."
    if step.kind == "show_day":
        return "I'll send the day's reminders and your open to-dos."
    if step.kind == "chat":
        return f"The model will answer “{step.words}”."
    fields = ", ".join(" ".join(said) for name, said in step.marks.items() if name != UNMARKED)
    reading = f"{step.kind.replace('_', ' ')}: {fields}".removesuffix(": ")
    return "" if step.calls else f"I read that as “{reading}”."
