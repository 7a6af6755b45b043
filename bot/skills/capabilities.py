"""What the bot can do, answered from the registry."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.core.registry import Ability, Permission
from bot.core.reply import Span, bold, filled, italic, listed
from bot.core.request import Request
from bot.core.route import Route
from bot.core.translation import ENGLISH, N_, _, spoken
from bot.skills.outcome import Outcome, say
from bot.skills.reminders import ringing
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import Turn

Permissions = Mapping[Ability, Permission]

_GENERAL = re.compile(r"\b(what|which|how|list|tell me|show me)\b.*\b(you|u|your)\b", re.IGNORECASE)
_FILLER = frozenset({"a", "and", "for", "in", "it", "me", "my", "of", "or", "the", "to", "you"})


def _words(text: str) -> set[str]:
    found = re.findall(r"[a-z]+", text.lower().replace("-", ""))
    return {word.removesuffix("s") for word in found if word not in _FILLER}


def _folded(phrases: Iterable[str]) -> str:
    """Phrases with one object share it: "read files" and "edit files" are "read and edit files"."""
    if spoken() != ENGLISH:
        return _series([_(phrase) for phrase in phrases])
    verbs: dict[str, list[str]] = {}
    for phrase in phrases:
        verb, _space, rest = phrase.partition(" ")
        verbs.setdefault(rest, []).append(verb)
    if len(verbs) > 1 and all(each == ["call"] for each in verbs.values()):  # a server's tools
        return f"call {listed(list(verbs))}"
    return _series([f"{_series(each)} {rest}".strip() for rest, each in verbs.items()])


def _series(items: Sequence[str]) -> str:
    nested = any(" and " in item or "," in item for item in items)
    return "; ".join(items) if nested else listed(items)


def _described(abilities: Sequence[Ability], permissions: Permissions) -> tuple[str, str]:
    """What completes "I can …", and the sentences that follow, about what needs approval."""
    asking = _folded(each.does for each in abilities if permissions[each] is Permission.ASK)
    free = [each for each in abilities if permissions[each] is Permission.ALLOW]
    does, more = _folded(each.does for each in free), []
    if any(each.default is Permission.ASK for each in free):
        does = _("{does} (without asking first)", does=does)
    if free and asking:
        more.append(_("I can also {does}.", does=asking))
    if asking:
        more.append(_("That needs your approval each time."))
    return does or asking, "".join(f" {sentence}" for sentence in more)


def _quoted(example: str) -> Span:
    words = _(example)
    return italic(
        f"{words[0].upper()}{words[1:]}." if "“" in example else _("“{words}”", words=words)
    )


def _overview(usable: Permissions) -> list[str | Span]:
    kinds: dict[str, list[Ability]] = {}
    for ability in sorted(usable, key=lambda each: not each.example):
        kinds.setdefault(ability.kind, []).append(ability)
    text: list[str | Span] = [_("Here's what I can do:")]
    for kind, abilities in sorted(kinds.items(), key=lambda item: item[0] != "Chat"):
        does, more = _described(abilities, usable)
        text += ["\n\n", bold(f"{_(kind)}: "), f"{does}.{more}"]
        if example := next((each.example for each in abilities if each.example), None):
            text += [" ", _quoted(example)]
    if Permission.ASK not in usable.values():
        text.append("\n\n" + _("None of this waits for an approval."))
    return text


def _asked_about(question: str, abilities: Iterable[Ability]) -> list[Ability]:
    """The abilities that the question names best: by subject first, then by verb."""
    words = _words(question)
    scores = {
        each: 2 * len(subject) + len(words & _words(each.does))
        for each in abilities
        if (subject := words & _words(" ".join((each.kind, *each.topics))))
    }
    best: dict[str, int] = {}
    for each, score in scores.items():
        best[each.kind] = max(best.get(each.kind, 0), score)
    several = re.search(r"[,/]|\b(and|or)\b", question)
    return [
        each
        for each, score in scores.items()
        if score == (best[each.kind] if several else max(best.values()))
    ]


async def answer(turn: Turn) -> Outcome:
    registry = turn.services.registry
    usable = await registry.usable_by(turn.db, turn.sender)
    named = _asked_about(turn.text, registry)
    if not named or _GENERAL.search(turn.text):
        return say(_overview(usable))
    text: list[str | Span] = []
    if can := [each for each in named if each in usable]:
        does, more = _described(can, usable)
        # Translators: {does} is one or more abilities, each an infinitive phrase: “read files”.
        text.append(_("Yes, I can {does}.", does=does) + more)
        if example := next((each.example for each in can if each.example), None):
            text += [" ", *filled(_("Try {example}"), example=_quoted(example))]
    if cannot := [each for each in named if each not in usable]:
        does = _folded(each.does for each in cannot)
        lead = (
            "\n\n" + _("I can't {does}.", does=does) if can else _("No, I can't {does}.", does=does)
        )
        if turn.sender.is_owner:
            text += [lead, " ", _("That is switched off; /permissions changes that.")]
        else:
            text += [lead, " ", _("That is not open to you.")]
    return say(text)


async def show_help(turn: Turn) -> Outcome:
    commands = [
        f"/{command.name}"
        for skill in turn.services.skills
        for command in skill.commands
        if turn.sender.is_owner or not (skill.owners_only or command.owners_only)
    ]
    usable = await turn.services.registry.usable_by(turn.db, turn.sender)
    return say([*_overview(usable), "\n\n", bold(_("Commands:") + " "), " ".join(sorted(commands))])


async def greet(turn: Turn) -> Outcome:
    turn.message = replace(turn.message, text="")  # A used invitation code is not kept.
    await ringing.resume(turn)  # The code may have let a removed member back in.
    usable = await turn.services.registry.usable_by(turn.db, turn.sender)
    hello = (
        _("Hi {name}! I'm Pocketdesk. Just tell me what you need.", name=turn.sender.name) + "\n\n"
    )
    return say([hello, *_overview(usable)])


class Capabilities(Request):
    route = Route.CAPABILITIES


SKILL = Skill(
    route=Route.CAPABILITIES,
    requests={Capabilities: in_words(answer)},
    commands=[
        Command("start", N_("Say hello"), greet),
        Command("help", N_("What I can do"), show_help),
    ],
)
