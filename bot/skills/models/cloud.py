"""Nothing goes to a cloud model until the owner has approved that: text and photos apart."""

from bot.core.errors import CloudError, NotAllowedError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold
from bot.core.translation import N_, _, pgettext
from bot.skills.everyday.turns import tapped_message
from bot.skills.lanes import Lane
from bot.skills.models import stored
from bot.skills.outcome import Outcome
from bot.skills.turn import STALE_BUTTON, Turn

_LEAVING = {
    "text": N_(
        "{model} runs in Ollama's cloud. To use it, I would from now on send off this machine "
        "the messages that it answers, with their history and the notes, pages and files that they "
        "are about, from every chat. I haven't yet. Only my owner can decide."
    ),
    "photos": N_(
        "{model} runs in Ollama's cloud. To use it, I would from now on send off this machine "
        "the photos that it is asked about, with their questions, from every chat. I haven't yet. "
        "Only my owner can decide."
    ),
}


def card(model: str, what: str, turn_id: int = 0) -> Reply:
    """With a turn's id, that turn is run again once it is approved."""
    data = f"cloud:{turn_id}:{stored.short_name(model)}"
    text: list[str | Span] = [
        bold(_("Approval needed")),
        "\n" + _(_LEAVING[what], model=model),
    ]
    buttons = [
        Button(pgettext("button", "Approve"), f"{data}:{what}", colour="green"),
        Button(pgettext("button", "Deny"), f"{data}:no", colour="red"),
    ]
    return Reply(text, [buttons])


def asking(turn: Turn, error: CloudError) -> Outcome:
    model, what = error.args
    return Outcome([card(model, what, turn.id)], status=Status.FAILED)


async def decided(turn: Turn) -> Outcome:
    (asked_in,), engine = turn.numbers(1), turn.services.engine
    short, _colon, what = turn.argument.partition(":")[2].partition(":")
    if what not in _LEAVING:
        return Outcome([Reply(_("Denied. Nothing was sent."), replaces=tapped_message(turn))])
    await turn.queue(Lane.MEDIA)
    names = [engine.name, turn.services.settings.vision_model or ""]
    names += [each.name for each in await engine.server.installed()]
    if not (name := next((each for each in names if stored.short_name(each) == short), None)):
        raise NotAllowedError(STALE_BUTTON)
    record = await turn.record_of(asked_in) if asked_in else None
    is_own = record and record.message.sender.id == turn.sender.id
    retry = (
        [[Button(pgettext("button", "Retry"), f"retry:{asked_in}")]]
        if record and not is_own
        else []
    )
    if what == "text":
        text = _("Approved: text may go to {name}. /model can withdraw that.", name=name)
        summary = _("let text go to {name}", name=name)
    else:
        text = _("Approved: photos may go to {name}. /model can withdraw that.", name=name)
        summary = _("let photos go to {name}", name=name)
    await _keep(
        turn, engine.approved | {(name, what)}, Reply(text, retry, replaces=tapped_message(turn))
    )
    if is_own:
        return await turn.press(f"retry:{asked_in}")
    return Outcome([], Handling.ACTION, summary=summary)


async def withdraw(turn: Turn) -> Outcome:
    await _keep(turn, set(), Reply(_("I'll ask again before anything goes to a cloud model.")))
    return Outcome([], Handling.ACTION, summary=_("withdrew the approvals for cloud models"))


async def _keep(turn: Turn, approved: set[tuple[str, str]], reply: Reply) -> None:
    await stored.save_approvals(turn.db, approved)
    await turn.checkpoint(reply)
    turn.services.engine.approved = approved
