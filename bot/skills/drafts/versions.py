"""Move between a draft's versions. Nothing here deletes one."""

import re
from dataclasses import replace

from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt
from bot.core.route import Route
from bot.core.translation import ENGLISH, _, ngettext, pgettext
from bot.language.gloss import glossed
from bot.language.tongue import tongue
from bot.skills.drafts import delivery
from bot.skills.everyday.paging import Page, in_rows
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.turn import Turn
from storage import drafts
from storage.drafts import Version

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NUMBER = rf"(\d{{1,9}}|{'|'.join(_COUNTS)})"
_NAMED = re.compile(
    rf"\b(?:version|v) ?#?{_NUMBER}\b|\b({'|'.join(_RANKS)}|\d{{1,9}}(?=st|nd|rd|th))\w{{0,2}} "
    r"(?:version|one|draft)\b"
)
_STEPS = re.compile(
    rf"\b(?:undo|redo|back|forward|last) {_NUMBER}\b|\b{_NUMBER} (?:times|steps|\w+s)\b"
)
_ORIGINAL = re.compile(
    r"\boriginal\b|\b(?:undo|revert) (?:it )?(?:all|everything)|\b(?:start|beginning)\b"
)
_NEWEST = re.compile(
    r"\b(?:latest|newest|most recent) (?:version|one)\b|\bto the (?:latest|newest)\b"
)
_FORWARD = re.compile(
    r"\bre-?do\b|\bforward\b|\bundo the undo\b|\bnewer\b|\bback in\b|\breapply\b|↪"
)
_LISTING = re.compile(r"\bhistory\b|\bversions\b(?! (?:back|ago))")
# What the [version] table of another language gives, beside UNDO, BACK, REDO, TIMES and ASK.
_PLACE = re.compile(r"\b(?:version \d{1,9}|original|newest version|versions|to this)\b")


async def go_back(turn: Turn) -> Outcome:
    """Undo, redo, "version 2" or "the versions", in whatever words."""
    asked = turn.text.lower() if tongue() == ENGLISH else in_english(turn.text)
    here = await delivery.addressed(turn)
    if asked is None:
        return _which_way(here)
    steps = _STEPS.search(asked)
    if named := _NAMED.search(asked):
        return await _go_to(turn, here.draft.id, _number(named[1] or named[2]))
    if _LISTING.search(asked) and not steps:
        return await _listed(turn, here, 0)
    if _NEWEST.search(asked) and not re.search(r"\b(?:undo|revert)\b", asked):
        return await _go_to(turn, here.draft.id, max(await drafts.history(turn.db, here.draft)))
    if _ORIGINAL.search(asked):
        return await _go_to(turn, here.draft.id, 1)
    if turn.message.quote and re.search(r"\b(?:to|restore|use|keep) this\b", asked):
        quoted = await delivery.quoted(turn)
        return await _go_to(turn, here.draft.id, (quoted or here).number)
    count = _number(steps[1] or steps[2]) if steps else 2 if "twice" in asked else 1
    return await _step(turn, here, count, forward=bool(_FORWARD.search(asked)))


def in_english(text: str) -> str | None:
    """None unless it says exactly one thing, since a word that is not known may reverse it."""
    said = glossed(text, "version", digits=True)
    said = re.sub(r"\b(\d+)th version\b", r"version \1", said)
    places = {found[0] for found in _PLACE.finditer(said)}
    steps = re.findall(r"\b\d{1,9} times\b", said)
    words = set(re.findall(r"\w+", re.sub(r"\b\d{1,9} times\b", "", _PLACE.sub("", said))))
    if "ask" in words or len(places) + len(steps) > 1 or any(word[0].isdigit() for word in words):
        return None
    if places:  # To undo version 3 is not to go to it.
        place = places.pop()
        is_contrary = "redo" in words or ("undo" in words and place != "original")
        return None if is_contrary else place
    goes_back = bool(words & {"undo", "back"})
    if goes_back == ("redo" in words):
        return None
    return " ".join(["undo" if goes_back else "redo", *steps])


def _which_way(here: Version) -> Outcome:
    draft = here.draft.id
    ways = {pgettext("button", "Undo"): here.parent, pgettext("button", "Redo"): here.child}
    buttons = [Button(way, f"draft-go:{draft}:{to}") for way, to in ways.items() if to]
    buttons.append(Button(pgettext("button", "Versions"), f"draft-versions:{draft}:0"))
    question = _("Which version do you mean? The draft is at version {number}.", number=here.number)
    return say(question, buttons, status=Status.WAITING)


async def undo_tapped(turn: Turn) -> Outcome:
    draft_id, number = turn.numbers(2)
    await turn.queue(Lane.DRAFT)
    tapped = await delivery.load(turn, draft_id, number)
    current = tapped.draft.version
    if tapped.parent == current:
        return say(
            _("That change is already undone: the draft is at version {current}.", current=current)
        )
    if tapped.parent and tapped.number != current:
        return say(
            _(
                "That button belongs to version {number}, and the draft is now at version "
                "{current}. Going back from there leaves out the later changes too.",
                number=number,
                current=current,
            ),
            [
                Button(
                    _("Go back to version {number}", number=tapped.parent),
                    f"draft-go:{draft_id}:{tapped.parent}",
                )
            ],
            status=Status.WAITING,
        )
    return await _step(turn, tapped, 1, forward=False)


async def version_tapped(turn: Turn) -> Outcome:
    draft_id, number = turn.numbers(2)
    await turn.queue(Lane.DRAFT)
    return await _go_to(turn, draft_id, number)


async def list_tapped(turn: Turn) -> Outcome:
    draft_id, wanted = turn.numbers(2)
    return await _listed(turn, await delivery.load(turn, draft_id), wanted)


async def list_asked(turn: Turn) -> Outcome:
    return await _listed(turn, await delivery.addressed(turn), 0)


def _number(word: str) -> int:
    return int(word) if word.isdigit() else (_COUNTS if word in _COUNTS else _RANKS).index(word) + 1


async def _step(turn: Turn, here: Version, count: int, *, forward: bool) -> Outcome:
    path = [here]
    while len(path) <= count and (number := path[-1].child if forward else path[-1].parent):
        path[-1] = replace(path[-1], page=replace(path[-1].page, others={}))  # A site is large.
        path.append(await delivery.load(turn, here.draft.id, number))
    if len(path) == 1:
        at_first = _("There is nothing to undo: this is the first version.")
        return say(_("There is nothing to redo.") if forward else at_first, status=Status.REFUSED)
    crossed = path[1:] if forward else path[:-1]
    target = delivery.turned_to(path[-1], crossed[-1].page.path)
    return await _restore(turn, target, _stepped(crossed, forward), crossed)


def _stepped(crossed: list[Version], forward: bool) -> str:
    if len(crossed) > 1 and forward:
        # Translators: completes “I …”.
        return ngettext("redid {n} change", "redid {n} changes", len(crossed))
    if len(crossed) > 1:
        # Translators: completes “I …”.
        return ngettext("undid {n} change", "undid {n} changes", len(crossed))
    change = crossed[0].change.summary
    # Translators: each completes “I …”.
    return _("redid “{change}”", change=change) if forward else _("undid “{change}”", change=change)


async def _go_to(turn: Turn, draft_id: int, number: int) -> Outcome:
    target = await delivery.load(turn, draft_id, number)
    if number == target.draft.version:
        return await delivery.show(turn, target, _("This is the current version."))
    # Translators: completes “I …”.
    return await _restore(turn, target, _("went to version {number}", number=number), [])


async def _restore(turn: Turn, target: Version, summary: str, crossed: list[Version]) -> Outcome:
    redo = crossed[-1].number if crossed and crossed[-1].parent == target.number else target.child
    extra = (
        [Button(pgettext("button", "Redo"), f"draft-go:{target.draft.id}:{redo}")] if redo else []
    )
    outcome = await delivery.show(turn, target, delivery.attributed(turn, summary), extra)
    for version in crossed:
        await drafts.mark_redo(turn.db, version)
    await drafts.make_current(turn.db, target, turn.now.timestamp())
    undo = f"draft-go:{target.draft.id}:{target.draft.version}"
    return replace(
        outcome, handled_as=Handling.ACTION, summary=summary, undo=undo, route=Route.DRAFT_UNDO
    )


async def _listed(turn: Turn, here: Version, wanted: int) -> Outcome:
    draft = here.draft
    history = await drafts.history(turn.db, draft)
    page = Page(len(history), delivery.LISTED_AT_ONCE, wanted)
    shown = list(history.items())[page.items]
    more = page.buttons(
        f"draft-versions:{draft.id}:{{}}",
        back=pgettext("button", "Newer"),
        on=pgettext("button", "Older"),
    )
    text: list[str | Span] = [bold(draft.title), " · " + _("versions")]
    for number, change in shown:
        by = f" ({change.author})" if turn.place.is_group else ""
        mark = " ← " + pgettext("version", "current") if number == draft.version else ""
        text.append(f"\n{number}. {delivery.sentence(excerpt(change.summary, 80))}{by}{mark}")
    buttons = [Button(f"v{number}", f"draft-go:{draft.id}:{number}") for number in dict(shown)]
    reply = Reply(text, [*in_rows(buttons, 4), *more])
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=delivery.TOOL, summary=_("listed the versions"))
