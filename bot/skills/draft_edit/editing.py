"""An edit request, from the message to the next version or a question."""

from collections.abc import Sequence

from bot.core.errors import ModelError, PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt
from bot.pages.browser import Browser
from bot.skills.drafts import delivery
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, toast
from bot.skills.turn import Turn
from storage.drafts import Page, Version

TOOL = "draft_edit"
_QUESTION = "edit question"


async def edit(turn: Turn) -> Outcome:
    base, words = await delivery.addressed(turn), turn.text
    if (named := await delivery.named_file(turn)) and not base.page.paths[1:]:
        words = words.replace(named[0], "").strip(" ,:")
    return await _edit(turn, base, words, ())


async def picked(turn: Turn) -> Outcome:
    """The answer to "Which one do you mean?"."""
    asked_in, choice = turn.numbers(2)
    question = turn.recall(f"{_QUESTION} {turn.sender.id}")
    if not question or question["turn"] != asked_in or not 0 <= choice < question["choices"]:
        return toast("That question is closed, or was for someone else.")
    await turn.queue(Lane.DRAFT)
    base = await delivery.load(turn, question["draft"], question["base"])
    if base.draft.version != question["current"]:
        raise PocketdeskError("The page has changed since I asked. Send the request again.")
    outcome = await _edit(turn, base, question["request"], [*question["picks"], choice])
    if outcome.status is not Status.WAITING:
        await turn.remember(f"{_QUESTION} {turn.sender.id}", None)
    await turn.post(Reply(replaces=turn.message.message_id))
    return outcome


async def _edit(turn: Turn, base: Version, request: str, picks: Sequence[int]) -> Outcome:
    # Imported here to keep the parsers out of the bot's start-up.
    from bot.pages.edit.editor import Editor
    from bot.pages.edit.job import Ambiguous
    from bot.pages.site.editor import SiteEditor

    browsers: dict[str, Browser] = {}

    async def editor_for(page: Page) -> Editor:
        browser = browsers.setdefault(page.path, await delivery.browser_for(turn, page))
        return Editor(browser, turn.model, turn.progress.status, base.draft.id)

    def with_caveats(*lines: str) -> str:
        caveats = (line for each in browsers.values() for line in each.caveat.splitlines())
        return "\n".join(filter(None, [*lines, *dict.fromkeys(caveats)]))

    turn.progress.working()
    editor = SiteEditor(base.page, editor_for, base.note, picks, turn.that or "")
    try:
        edited = await editor.edit(request)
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
        ]
        return Outcome(
            [Reply(doubt.question, buttons)],
            status=Status.WAITING,
            summary="asked which part of the page you meant",
        )
    except ModelError as error:
        raise type(error)(f"{error}\n{_unchanged(base)}") from error
    except PocketdeskError as error:
        await turn.open_draft(base.draft.id)
        return Outcome(
            [Reply(with_caveats(str(error), _unchanged(base)))],
            Handling.ACTION,
            Status.FAILED,
            TOOL,
            "left the page unchanged",
        )
    return await delivery.save_and_deliver(
        turn,
        base,
        editor.site,
        edited.summary,
        remark=with_caveats(edited.remark),
        note=edited.note,
        picture=edited.picture,
        tool=TOOL,
    )


def _unchanged(base: Version) -> str:
    return f"The page is unchanged, still version {base.draft.version}."
