"""What is known of a model, in words, for `/model` and `pocketdesk model check`."""

from bot.core.translation import _, figure
from bot.model.profile import USUAL_ANSWER, Profile, Score


def described(profile: Profile) -> list[str]:
    info, found = profile.info, profile.findings
    if "completion" not in info.capabilities:
        return [_("Cannot hold a conversation.")]
    traits = [
        _("Window of up to {window} tokens", window=figure(f"{profile.window:,}")),
        _("answers of up to {tokens}", tokens=figure(f"{profile.scaled(USUAL_ANSWER):,}")),
        _("sees photos") * ("vision" in info.capabilities),
        _("always thinks") * bool(profile.always_thinks),
        _("runs in Ollama's cloud") * info.remote,
    ]
    lines = [", ".join(filter(None, traits)) + "."]
    if not found:
        return [*lines, _("Not checked yet. That happens while it is in use and I am idle.")]
    return [
        *lines,
        _(
            "Reads {reading} tokens a second and writes {writing}.",
            reading=figure(f"{found.reading_speed:,.0f}"),
            writing=figure(f"{found.writing_speed:,.1f}"),
        ),
        _("Requests: {score}.", score=_told(found.requests))
        + " "
        + (
            _("It reads the messages that I am unsure of.")
            if profile.reads_requests
            else _("When I am unsure of a message, I ask you.")
        ),
        _("Instructions: {score}.", score=_told(found.instructions))
        + " "
        + (
            _("Its words need no small-model repairs, and if it is quick it gets more steps.")
            if profile.follows_instructions
            else _("Its words get the repairs for a small model.")
        ),
    ]


def _told(score: Score) -> str:
    if score.wrong:
        return _(
            "{right} of {total} right, {wrong} misread",
            right=score.right,
            total=score.of,
            wrong=score.wrong,
        )
    return _("{right} of {total} right", right=score.right, total=score.of)
