"""/permissions and /audit."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby

from bot.core.errors import NotAllowedError
from bot.core.record import Handling
from bot.core.registry import Permission
from bot.core.reply import Button, Reply, bold, code, excerpt
from bot.language.times.wording import length
from bot.skills.everyday.paging import Page
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome
from bot.skills.reminders.book import stated_time
from bot.skills.turn import STALE_BUTTON, Turn
from bot.tools.gate import Grant, described
from bot.tools.sandbox import Mode
from bot.tools.tool import Words, visible
from storage import approvals, grants, reminders
from storage.approvals import Approval, State

AUDITED = 15
_TOOLS_ON_A_PAGE = 20  # Telegram takes 100 buttons.
_MODES = {Mode.SANDBOX: "Sandbox", Mode.NETWORK: "With network", Mode.OUTSIDE: "No sandbox"}
_STANDINGS = {
    "active": "Standing grant",
    "pending": "Waiting for approval",
    "suspended": "Suspended grant: the model changed its folder",
}
_GRANTS = {
    Grant.TAP: "approved by {name}",
    Grant.PERMISSION: "asked by {name}, allowed in /permissions",
    Grant.UNDO: "Undo tapped by {name}",
    Grant.TASK: "allowed by {name} for the task",
    Grant.STANDING: "a routine that {name} approved",
}


def _choice(label: str, data: str, is_chosen: bool) -> Button:
    return Button(f"● {label}" if is_chosen else label, data)


async def _panel(turn: Turn, replaces: int | None = None, at: int = 0) -> Reply:
    """The page that has the tool of this number."""
    gate = gate_of(turn)
    permissions = await turn.services.registry.permissions(turn.db)
    rows = [
        [
            Button(tool.name.replace("_", " "), f"permit:{tool.name}"),
            *(_choice(each, f"permit:{tool.name}:{each}", each is now) for each in tool.choices),
        ]
        for tool, now in permissions.items()
        if tool.is_tool
    ]
    page = Page(len(rows), _TOOLS_ON_A_PAGE, at // _TOOLS_ON_A_PAGE)
    rows = [*rows[page.items], *page.buttons("permit::{}")]
    text: Words = [
        bold(f"Permissions{page.label}"),
        "\nask: I wait for your approval each time.\nallow: I go ahead.\noff: I never use it.\n\n",
    ]
    if (await gate.desk()).has_sandbox:
        default = await gate.default_mode(turn.db)
        rows.append([_choice(_MODES[mode], f"sandbox:{mode}", mode is default) for mode in Mode])
        text.append("The last row sets where commands run by default. Anything looser always asks.")
    else:
        text.append("Commands are not sandboxed, because bubblewrap isn't available here.")
    return Reply(text, rows, replaces=replaces)


async def permissions(turn: Turn) -> Outcome:
    replies = [await _panel(turn), *await _standing(turn)]
    return Outcome(replies, Handling.LOOKUP, summary="showed the permissions")


async def _standing(turn: Turn) -> list[Reply]:
    """A message for each routine that has grants. A group sees its own alone."""
    here, replies = turn.place.chat_id, []
    stored = await grants.of_waiting_routines(turn.db, here if turn.place.is_group else None)
    given = (each for each in stored if each.state in _STANDINGS)
    for (chat_id, number), some in groupby(given, lambda each: (each.chat_id, each.routine_id)):
        if not (routine := await reminders.get(turn.db, chat_id, number)):
            continue
        own = list(some)
        state = max(each.state for each in own)  # "active" only if all are
        text: Words = [bold(_STANDINGS[state]), "" if chat_id == here else ", in another chat"]
        text += ["\n🔁 ", visible(routine.text), "\n", *stated_time(routine, turn.now)]
        text += [piece for each in own for piece in ("\n\n", *described(each))]
        buttons = [Button("Revoke", f"routine:{number}:revoke")]
        if state != "active" and chat_id == here:
            buttons.append(Button("Review", f"routine:{number}:review"))
        replies.append(Reply(text, [buttons], silent=True))
    return replies


async def set_permission(turn: Turn) -> Outcome:
    name, _, choice = turn.argument.partition(":")
    registry = turn.services.registry
    if not name and choice.isdecimal():
        panel = await _panel(turn, turn.message.message_id, int(choice) * _TOOLS_ON_A_PAGE)
        return Outcome([panel], Handling.LOOKUP, summary="showed the permissions")
    tools = [each for each in registry if each.is_tool]
    tool = next((each for each in tools if each.name == name), None)
    if tool is None or choice not in ("", *tool.choices):
        raise NotAllowedError(STALE_BUTTON)
    if not choice:
        return Outcome(toast=f"Lets me {tool.does}.")
    await registry.set_permission(turn.db, name, Permission(choice))
    return await _changed(turn, f"set “{name.replace('_', ' ')}” to {choice}", tools.index(tool))


async def set_sandbox(turn: Turn) -> Outcome:
    if turn.argument not in tuple(Mode):
        raise NotAllowedError(STALE_BUTTON)
    mode = Mode(turn.argument)
    await gate_of(turn).set_default_mode(turn.db, mode)
    return await _changed(turn, f"set the default for commands to “{_MODES[mode]}”")


async def _changed(turn: Turn, summary: str, at: int = 0) -> Outcome:
    panel = await _panel(turn, turn.message.message_id, at)
    return Outcome([panel], Handling.ACTION, summary=summary, toast=f"I {summary}.")


async def audit(turn: Turn) -> Outcome:
    """A group sees its own entries alone. The web's cannot crowd out the others."""
    place = turn.place
    entries = await approvals.recent(turn.db, place.chat_id if place.is_group else None, AUDITED)
    if not entries:
        return Outcome([Reply("Nothing has been asked for or run yet.")], Handling.LOOKUP)
    text: Words = [bold("Latest actions")]
    for stored in entries:
        is_lost = gate_of(turn).was_interrupted(stored)
        entry = replace(stored, status=State.UNKNOWN) if is_lost else stored
        age = length(turn.now - datetime.fromtimestamp(entry.asked_at, UTC))
        where = "" if entry.chat_id == place.chat_id else ", in another chat"
        subject = code(excerpt(visible(entry.subject), 120))
        text += ["\n\n", subject, f"\n{age} ago{where}: {_verdict(entry)}"]
    return Outcome([Reply(text)], Handling.LOOKUP, summary="listed the latest actions")


def _verdict(entry: Approval) -> str:
    if entry.granted_by is None:
        how = "denied by" if entry.status is State.DENIED else f"{entry.status}, asked by"
        return f"{how} {entry.asker_name}"
    grant = _GRANTS[Grant(entry.granted_by)].format(name=entry.asker_name)
    result = "outcome unknown" if entry.status is State.UNKNOWN else entry.status
    return f"{grant}; {result}" + (f". I {excerpt(entry.summary, 160)}" if entry.summary else "")
