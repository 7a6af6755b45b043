"""How approvals and results look in the chat."""

from collections.abc import Sequence

from bot.core.record import deed, styled_deed
from bot.core.reply import Button, File, Reply, block, bold, copy_buttons
from bot.core.translation import N_, _, ngettext
from bot.tasks.shell import is_about_the_machine
from bot.tools.commands import RunCommand
from bot.tools.gate import Grant, Request
from bot.tools.outputs import gist
from bot.tools.sandbox import Mode
from bot.tools.tool import Result, Words
from storage.approvals import State

MOST_SHOWN = 2800
"""Characters of a command, diff or output in one message, leaving room for the rest."""
MOST_LINES = 80

_MODE_BUTTONS = {
    Mode.SANDBOX: N_("In the sandbox…"),
    Mode.NETWORK: N_("With the network…"),
    Mode.OUTSIDE: N_("Outside the sandbox…"),
}
_BLAME = {
    Mode.NETWORK: N_("The sandbox has no network, which is probably why it failed."),
    Mode.OUTSIDE: N_(
        "The sandbox hides or protects something it needs, which is probably why it failed."
    ),
}
_ENDINGS = {
    State.APPROVED: N_("⏳ Approved by {name}. Running…"),
    State.DONE: N_("✅ Approved by {name}, and done."),
    State.FAILED: N_("❌ Approved by {name}, and it failed. {deed}."),
    State.STOPPED: N_("⏹ Approved by {name}, then stopped before it finished."),
    State.UNKNOWN: N_("❓ Approved by {name}, then interrupted. The outcome is unknown."),
    State.DENIED: N_("🚫 Denied by {name}. This was not done."),
    State.EXPIRED: N_("⌛ Expired. This was not done."),
    State.WITHDRAWN: N_("❌ No longer possible. This was not done."),
    State.REPLACED: N_("↪️ Replaced by a newer card. This one was not run."),
}


def _ref(request: Request) -> str:
    return f"approval:{request.approval.id}"


def _body(request: Request) -> Words:
    preview = request.preview
    body: Words = [*preview.title]
    if len(preview.detail) > MOST_SHOWN:
        body += [
            "\n",
            ngettext(
                "All of it ({n} character) is in the file just above this card.",
                "All of it ({n} characters) is in the file just above this card.",
                len(preview.detail),
            ),
        ]
    elif preview.detail.strip():
        body += ["\n", block(preview.detail, preview.language)]
    for note in preview.notes:
        body += ["\n", *note]
    return body


def asking(
    request: Request, *, why: str, in_group: bool, offer_reads: bool, has_sandbox: bool
) -> list[Reply]:
    """The card, after the whole command or diff as a file if it does not fit."""
    number, call, preview = request.approval.id, request.call, request.preview
    text: Words = [f"{why}\n" if why else "", bold(_("Approval needed")), "\n", *_body(request)]
    if in_group:
        text.append("\n" + _("The output will show here, to everyone in this group."))
    approve = Button(_("✅ Approve"), f"approve:{number}", colour="green")
    rows = [[approve, Button(_("🚫 Deny"), f"deny:{number}", colour="red")]]
    if offer_reads:
        rows.append([Button(_("Allow reads for this task"), f"reads:{number}")])
    if isinstance(call, RunCommand) and has_sandbox:
        rows.append([_mode_button(number, mode) for mode in Mode if mode is not call.mode])
        if call.mode is not Mode.OUTSIDE and is_about_the_machine(call.command):
            text.append(
                "\n" + _("It will describe the sandbox. For the machine itself, run it outside.")
            )
    if isinstance(call, RunCommand) and call.command == preview.detail:  # Nothing in it is hidden.
        rows.append(copy_buttons(_("Copy command"), call.command))
    card = Reply(text, rows, ref=_ref(request))
    if len(preview.detail) <= MOST_SHOWN:
        return [card]
    name = {"bash": "command.txt", "diff": "changes.diff.txt"}.get(preview.language, "content.txt")
    return [Reply(file=File(name, preview.detail.encode()), silent=True), card]


def _mode_button(number: int, mode: Mode) -> Button:
    return Button(_(_MODE_BUTTONS[mode]), f"again:{number}:{mode}")


def ending(request: Request) -> str:
    approval = request.approval
    state = State.APPROVED if approval.status is State.RUNNING else approval.status
    return _(_ENDINGS[state], name=approval.asker_name, deed=deed(approval.summary))


def updated(request: Request) -> list[Reply]:
    """The card as it should read now. A call that was let through some other way has none."""
    approval = request.approval
    if approval.granted_by not in (None, Grant.TAP):
        return []
    again = [[Button(_("Ask again"), f"again:{approval.id}")]] * (approval.status is State.EXPIRED)
    text: Words = [ending(request), "\n\n", *_body(request)]
    return [Reply(text, again, replaces=_ref(request), silent=True)]


def result_of(request: Request, result: Result) -> Reply:
    text: Words = [*styled_deed(result.summary), "."]
    file, output = result.file, result.output.strip("\n")
    if len(output) > MOST_SHOWN or output.count("\n") >= MOST_LINES:
        # A caption holds a quarter of what a message does.
        is_command = isinstance(request.call, RunCommand)
        count = output.count("\n") + 1
        where = ngettext(
            "The file has the text ({n} line).", "The file has the text ({n} lines).", count
        )
        is_log = is_command and not request.approval.subject.startswith("git ")
        part = _("It ends:") if is_log else _("It begins:")
        short = output[-450:].lstrip("\n") if is_log else output[:450]
        if is_command and not result.ok:
            part, short = _("It says:"), gist(output[-50_000:], 450)
        text += [f" {where} {part}\n", block(short)]
        file = File("output.txt", result.output.encode())
    elif output.strip():
        text += ["\n", output if result.found else block(output)]
    buttons, number = [], request.approval.id
    if result.needs:
        text.append(f"\n{_(_BLAME[result.needs])}")
        buttons.append([_mode_button(number, result.needs)])
    if result.undo:
        buttons.append([Button(_("↩️ Undo"), f"unwrite:{number}")])
    return Reply(text, buttons, file)


def running(request: Request, tail: str) -> Words:
    text: Words = [_("Running…") if isinstance(request.call, RunCommand) else _("Working…")]
    lines = "\n".join(tail.split("\n")[-12:])
    return [*text, "\n", block(lines)] if lines.strip() else text


def summary(done: Sequence[Words], heading: str) -> Words:
    text: Words = [heading]
    for number, step in enumerate(done, 1):
        text += [f"\n{number}. ", *styled_deed(step)]
    return text
