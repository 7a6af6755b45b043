"""Say exactly what a routine will do and when, and ask for the grants that it needs."""

from collections.abc import Sequence

from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, bold, filled
from bot.core.request import UNMARKED
from bot.core.translation import N_, _, pgettext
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
    Mode.SANDBOX: N_("In the sandbox…"),
    Mode.NETWORK: N_("With the network…"),
    Mode.OUTSIDE: N_("Outside the sandbox…"),
}
_TERMS = N_(
    "If you approve, I'll do exactly this on this schedule without asking again. A time that I "
    "miss is made up once. /permissions revokes it."
)
# What `Request.kind` gives, in words. A rarer kind is shown by its English name.
_KINDS = (
    # Translators: this and those after it name a request, for “I read that as “add items: milk”.”
    N_("add items"),
    N_("add purchase"),
    N_("start list"),
    N_("show list"),
    N_("show lists"),
    N_("check list"),
    N_("clear list"),
    N_("clear finished"),
    N_("remove items"),
    N_("tick items"),
    N_("untick items"),
    N_("move items"),
    N_("save note"),
    N_("find notes"),
    N_("open note"),
    N_("delete note"),
    N_("append note"),
    N_("show reminders"),
    N_("cancel reminder"),
    N_("start timer"),
    N_("calculate"),
    N_("convert"),
    N_("tell date"),
    N_("count days"),
    N_("tell time"),
    N_("flip coin"),
    N_("roll dice"),
)


async def show(turn: Turn, request: ShowRoutine) -> Outcome:
    """For a routine that has just been given its time."""
    routine = request.routine
    assert routine
    if needed := await needed_grants(turn, routine):
        await expect(turn, AgreeInWords(), "yes", never_mind="", stays_open=False)
        return await ask(turn, routine, needed)
    text = _described(turn, _("Routine set for {time}"), routine, [])
    buttons = [
        Button(_("Just remind me"), f"routine:{routine.id}:remind"),
        Button(_("Cancel routine"), f"rem:{routine.id}:cancel"),
    ]
    reply = Reply(text, [buttons], ref=f"reminder:{routine.id}")
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=ABILITY, summary=_("set a routine"))


async def ask(
    turn: Turn, routine: Reminder, needed: Sequence[StandingGrant], why: str = "", due: bool = False
) -> Outcome:
    """With `due`, its time has come, and approving also runs it."""
    await grants.put(turn.db, routine.id, needed)
    name, plan = f"routine:{routine.id}:{turn.id}:{due:d}", Plan.of(routine)
    text: Words = [f"{why}\n" if why else "", bold(_("Approval needed")), "\n"]
    # Translators: {time} is like “tomorrow, Wed 3 Mar at 09:00”.
    text += _described(turn, _("A routine for {time}"), routine, needed, due)
    text += ["\n\n", _(_TERMS)]
    if turn.place.is_group:
        text += [" ", _("The output will show here, to everyone in this group.")]
    approve = Button(_("✅ Approve"), f"{name}:approve", colour="green")
    rows = [[approve, Button(_("🚫 Deny"), f"{name}:deny", colour="red")]]
    commands = [call for step in plan.steps for call in step.calls if isinstance(call, RunCommand)]
    if commands and (await gate_of(turn).desk()).has_sandbox:
        now = plan.mode or commands[0].mode or await gate_of(turn).default_mode(turn.db)
        others = ((n, mode) for n, mode in enumerate(Mode) if mode is not now)
        rows.append([Button(_(_MODES[mode]), f"{name}:{n}:mode") for n, mode in others])
    reply = Reply(text, rows, ref=f"reminder:{routine.id}")
    # Translators: completes “I …”.
    summary = _("asked for your approval of a routine")
    return Outcome([reply], Handling.ACTION, Status.WAITING, ABILITY, summary)


async def insist(turn: Turn) -> Outcome:
    return say(_("Tap Approve on the card. Nothing runs on words alone."), status=Status.WAITING)


def approved(turn: Turn, routine: Reminder, given: Sequence[StandingGrant], due: bool) -> Reply:
    text: Words = [_("✅ Approved by {name}.", name=turn.sender.name), "\n"]
    text += _described(turn, _("Routine set for {time}"), routine, given, due)
    cancel = [[Button(_("Cancel routine"), f"rem:{routine.id}:cancel")]] * (
        routine.state == "waiting"
    )
    return Reply(text, cancel, ref=f"reminder:{routine.id}", replaces=turn.message.message_id)


def _described(
    turn: Turn, heading: str, routine: Reminder, needed: Sequence[StandingGrant], due: bool = False
) -> Words:
    plan, goes_on = Plan.of(routine), routine.state == "waiting"
    time = book.stated_time(routine, turn.now) if goes_on else []
    if due and goes_on:
        # Translators: takes the place of {time} in “A routine for {time}”.
        time = filled(_("now, and for {time}"), time=time)
    elif due:
        time = [pgettext("a routine's time", "now")]
    text: Words = ["🔁 ", *filled(heading, time=time), "\n", bold(visible(routine.text))]
    text += [piece for each in needed for piece in ("\n\n", *described(each))]
    lines = [_told(step) for step in plan.steps]
    lines += [plan.condition.promise] if plan.condition else []
    return [*text, *(f"\n{line}" for line in dict.fromkeys(lines) if line)]


def _told(step: Step) -> str:
    """What no preview says."""
    match step.calls:
        case [WebSearch(query=query)]:
            return _("I'll search the web for “{query}”.", query=query)
        case [WebRead(url=url)]:
            return _("I'll read {url}.", url=url)
    if step.goes_on and step.calls:
        return _("I'll work out the rest each time, and ask you then before any change or command.")
    if step.goes_on:
        return _(
            "I'll work out the steps each time, and ask you then before any change or command."
        )
    if step.kind == "show_day":
        return _("I'll send the day's reminders and your open to-dos.")
    if step.kind == "chat":
        return _("The model will answer “{words}”.", words=step.words)
    fields = ", ".join(" ".join(said) for name, said in step.marks.items() if name != UNMARKED)
    kind = step.kind.replace("_", " ")
    kind = _(kind) if kind in _KINDS else kind
    request = f"{kind}: {fields}".removesuffix(": ")
    return "" if step.calls else _("I read that as “{request}”.", request=request)
