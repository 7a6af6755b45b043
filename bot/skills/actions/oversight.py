"""/permissions and /audit."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby

from bot.core import labels
from bot.core.errors import NotAllowedError
from bot.core.record import Handling, deed
from bot.core.registry import Permission
from bot.core.reply import Button, Reply, bold, code, excerpt
from bot.core.translation import N_, _, pgettext
from bot.language.times.wording import length
from bot.skills.everyday.paging import Page
from bot.skills.gated import gate_of
from bot.skills.outcome import Outcome
from bot.skills.reminders.book import stated_time
from bot.skills.turn import STALE_BUTTON, Turn
from bot.tools.gate import Grant, described
from bot.tools.sandbox import Mode
from bot.tools.tool import Words, name_shown, visible
from storage import approvals, grants, reminders
from storage.approvals import Approval, State

AUDITED = 15
_TOOLS_ON_A_PAGE = 20  # Telegram takes 100 buttons.
_MODES = {
    Mode.SANDBOX: N_("Sandbox"),
    Mode.NETWORK: N_("With network"),
    Mode.OUTSIDE: N_("No sandbox"),
}
_STANDINGS = {
    "active": N_("Standing grant"),
    "pending": N_("Waiting for approval"),
    "suspended": N_("Suspended grant: the model changed its folder"),
}
_GRANTS = {
    Grant.TAP: N_("approved by {name}"),
    Grant.PERMISSION: N_("asked by {name}, allowed in /permissions"),
    Grant.UNDO: N_("Undo tapped by {name}"),
    Grant.TASK: N_("allowed by {name} for the task"),
    Grant.STANDING: N_("a routine that {name} approved"),
}


def _choice(label: str, data: str, is_chosen: bool) -> Button:
    return Button(f"● {label}" if is_chosen else label, data)


async def _panel(turn: Turn, replaces: int | None = None, at: int = 0) -> Reply:
    """The page that has the tool of this number."""
    gate = gate_of(turn)
    permissions = await turn.services.registry.permissions(turn.db)
    rows = [
        [
            Button(name_shown(tool.name), f"permit:{tool.name}"),
            *(
                _choice(labels.of_permission(each), f"permit:{tool.name}:{each}", each is now)
                for each in tool.choices
            ),
        ]
        for tool, now in permissions.items()
        if tool.is_tool
    ]
    page = Page(len(rows), _TOOLS_ON_A_PAGE, at // _TOOLS_ON_A_PAGE)
    rows = [*rows[page.items], *page.buttons("permit::{}")]
    text: Words = [
        bold(_("Permissions") + page.label),
        # Translators: each line starts with the word on its button.
        "\n"
        + _("ask: I wait for your approval each time.\nallow: I go ahead.\noff: I never use it.")
        + "\n\n",
    ]
    if (await gate.desk()).has_sandbox:
        default = await gate.default_mode(turn.db)
        rows.append([_choice(_(_MODES[mode]), f"sandbox:{mode}", mode is default) for mode in Mode])
        text.append(
            _("The last row sets where commands run by default. Anything looser always asks.")
        )
    else:
        text.append(_("Commands are not sandboxed, because bubblewrap isn't available here."))
    return Reply(text, rows, replaces=replaces)


async def permissions(turn: Turn) -> Outcome:
    replies = [await _panel(turn), *await _standing(turn)]
    return Outcome(replies, Handling.LOOKUP, summary=_("showed the permissions"))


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
        text: Words = [bold(_(_STANDINGS[state])), _elsewhere(chat_id, here)]
        text += ["\n🔁 ", visible(routine.text), "\n", *stated_time(routine, turn.now)]
        text += [piece for each in own for piece in ("\n\n", *described(each))]
        buttons = [Button(pgettext("button", "Revoke"), f"routine:{number}:revoke")]
        if state != "active" and chat_id == here:
            buttons.append(Button(pgettext("button", "Review"), f"routine:{number}:review"))
        replies.append(Reply(text, [buttons], silent=True))
    return replies


async def set_permission(turn: Turn) -> Outcome:
    name, _colon, choice = turn.argument.partition(":")
    registry = turn.services.registry
    if not name and choice.isdecimal():
        panel = await _panel(turn, turn.message.message_id, int(choice) * _TOOLS_ON_A_PAGE)
        return Outcome([panel], Handling.LOOKUP, summary=_("showed the permissions"))
    tools = [each for each in registry if each.is_tool]
    tool = next((each for each in tools if each.name == name), None)
    if tool is None or choice not in ("", *tool.choices):
        raise NotAllowedError(STALE_BUTTON)
    if not choice:
        return Outcome(toast=_("Lets me {does}.", does=_(tool.does)))
    await registry.set_permission(turn.db, name, Permission(choice))
    summary = _(
        "set “{tool}” to {choice}",
        tool=name_shown(name),
        choice=labels.of_permission(Permission(choice)),
    )
    return await _changed(turn, summary, tools.index(tool))


async def set_sandbox(turn: Turn) -> Outcome:
    if turn.argument not in tuple(Mode):
        raise NotAllowedError(STALE_BUTTON)
    mode = Mode(turn.argument)
    await gate_of(turn).set_default_mode(turn.db, mode)
    return await _changed(turn, _("set the default for commands to “{mode}”", mode=_(_MODES[mode])))


async def _changed(turn: Turn, summary: str, at: int = 0) -> Outcome:
    panel = await _panel(turn, turn.message.message_id, at)
    return Outcome([panel], Handling.ACTION, summary=summary, toast=f"{deed(summary)}.")


async def audit(turn: Turn) -> Outcome:
    """A group sees its own entries alone. The web's cannot crowd out the others."""
    place = turn.place
    entries = await approvals.recent(turn.db, place.chat_id if place.is_group else None, AUDITED)
    if not entries:
        return Outcome([Reply(_("Nothing has been asked for or run yet."))], Handling.LOOKUP)
    text: Words = [bold(_("Latest actions"))]
    for stored in entries:
        is_lost = gate_of(turn).was_interrupted(stored)
        entry = replace(stored, status=State.UNKNOWN) if is_lost else stored
        age = length(turn.now - datetime.fromtimestamp(entry.asked_at, UTC))
        where = _elsewhere(entry.chat_id, place.chat_id)
        subject = code(excerpt(visible(entry.subject), 120))
        text += ["\n\n", subject, "\n", _("{age} ago", age=age), f"{where}: {_verdict(entry)}"]
    return Outcome([Reply(text)], Handling.LOOKUP, summary=_("listed the latest actions"))


def _elsewhere(chat_id: int, here: int) -> str:
    return "" if chat_id == here else ", " + _("in another chat")


def _verdict(entry: Approval) -> str:
    name, status = entry.asker_name, labels.of_status(entry.status)
    if entry.granted_by is None and entry.status is State.DENIED:
        return _("denied by {name}", name=name)
    if entry.granted_by is None:
        return _("{status}, asked by {name}", status=status, name=name)
    verdict = f"{_(_GRANTS[Grant(entry.granted_by)], name=name)}; {status}"
    return f"{verdict}. {deed(excerpt(entry.summary, 160))}" if entry.summary else verdict
