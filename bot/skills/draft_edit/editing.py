"""An edit request, from the message to the next version or a question."""

from collections.abc import Sequence

from bot.core.errors import ModelError, PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt
from bot.core.translation import N_, _, figure
from bot.pages.browser import Browser
from bot.pages.edit import corrections
from bot.pages.edit.requests import Edit, FaultPart, Remark
from bot.skills.drafts import delivery
from bot.skills.everyday.zone import region_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, toast
from bot.skills.turn import Turn
from storage import drafts
from storage.drafts import Page, Version

TOOL = "draft_edit"
LONGEST_REQUEST = 2000
_QUESTION = "edit question"


async def edit(turn: Turn) -> Outcome | None:
    """A mere remark is left to chat."""
    if len(turn.text) > LONGEST_REQUEST:
        raise PocketdeskError(
            _(
                "That is over {count} characters. Send it in parts.",
                count=figure(f"{LONGEST_REQUEST:,}"),
            )
        )
    edits = await turn.host.edits_in(turn.text)
    if all(isinstance(each, Remark) for each in edits):
        return None
    question, previous = turn.recall(f"{_QUESTION} {turn.sender.id}"), turn.conversation.previous
    if question and previous and question["turn"] == previous.turn_id:
        # An answer in words to "What should I try for the header?" is about the header.
        asked = await turn.host.edits_in(question["request"])
        edits = [*(each for each in asked if isinstance(each, FaultPart)), *edits]
    return await carry_out(turn, await delivery.addressed(turn), turn.text, edits, ())


async def picked(turn: Turn) -> Outcome:
    """The answer to "Which one do you mean?"."""
    asked_in, choice = turn.numbers(2)
    question = turn.recall(f"{_QUESTION} {turn.sender.id}")
    if not question or question["turn"] != asked_in or not 0 <= choice < question["choices"]:
        return toast(_("That question is closed, or was for someone else."))
    await turn.queue(Lane.DRAFT)
    base = await delivery.load(turn, question["draft"], question["base"])
    if base.draft.version != question["current"]:
        raise PocketdeskError(_("The page has changed since I asked. Send the request again."))
    edits = await turn.host.edits_in(question["request"])
    outcome = await carry_out(turn, base, question["request"], edits, [*question["picks"], choice])
    if outcome.status is not Status.WAITING:
        await turn.remember(f"{_QUESTION} {turn.sender.id}", None)
    await turn.post(Reply(replaces=turn.message.message_id))
    return outcome


async def carry_out(
    turn: Turn,
    base: Version,
    request: str,
    edits: Sequence[Edit],
    picks: Sequence[int],
    region: str = "",
) -> Outcome:
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages.edit.editor import Editor
    from bot.pages.edit.job import Ambiguous
    from bot.pages.site.editor import SiteEditor

    region = region or await region_of(turn)
    browsers: dict[str, Browser] = {}

    async def editor_for(page: Page) -> Editor:
        browser = browsers.setdefault(page.path, await delivery.browser_for(turn, page))
        return Editor(browser, turn.model, turn.progress.status, base.draft.id, region)

    def with_caveats(*lines: str) -> str:
        caveats = (line for each in browsers.values() for line in each.caveat.splitlines())
        return "\n".join(filter(None, [*lines, *dict.fromkeys(caveats)]))

    turn.progress.working()
    page, note, summary = base.page, base.note, "{done}"
    if base.number < max(await drafts.history(turn.db, base.draft)):
        note = None  # After Undo, "it" is no longer what that old version changed.
    if base.parent and corrections.takes_back(edits, note):
        page = (await delivery.load(turn, base.draft.id, base.parent)).page.at(page.path)
        edits, note = corrections.afresh(edits, note)
        summary = N_("took back the last change, and {done}")
    editor = SiteEditor(page, editor_for, note, picks, turn.that or "")
    try:
        edited = await editor.edit(corrections.in_sequence(edits))
    except Ambiguous as doubt:
        question = {
            "turn": turn.id,
            "draft": base.draft.id,
            "base": base.number,
            "current": base.draft.version,
            "request": request,
            "picks": list(picks),
            "choices": len(doubt.choices),
        }
        await turn.remember(f"{_QUESTION} {turn.sender.id}", question)
        await turn.open_draft(base.draft.id)
        buttons = [
            [Button(excerpt(label, 48), f"edit-pick:{turn.id}:{at}")]
            for at, label in enumerate(doubt.choices)
            if label
        ]
        return Outcome(
            [Reply(doubt.question, buttons)],
            status=Status.WAITING,
            summary=_("asked which part of the page you meant"),
        )
    except ModelError as error:
        raise type(error)(f"{error}\n{_unchanged(base)}") from error
    except PocketdeskError as error:
        await delivery.expect_country(turn, str(error))
        await turn.open_draft(base.draft.id)
        return Outcome(
            [Reply(with_caveats(str(error), _unchanged(base)))],
            Handling.ACTION,
            Status.FAILED,
            TOOL,
            _("left the page unchanged"),
        )
    return await delivery.save_and_deliver(
        turn,
        base,
        editor.site,
        _(summary, done=edited.summary),
        remark=with_caveats(edited.remark),
        note=edited.note,
        picture=edited.picture,
        tool=TOOL,
    )


def _unchanged(base: Version) -> str:
    return _("The page is unchanged, still version {number}.", number=base.draft.version)
