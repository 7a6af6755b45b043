"""What is known of a model, in words, for `/model` and `pocketdesk model check`."""

from bot.model.profile import USUAL_ANSWER, Profile, Score


def described(profile: Profile) -> list[str]:
    info, found = profile.info, profile.findings
    if "completion" not in info.capabilities:
        return ["Cannot hold a conversation."]
    traits = [
        f"Window of up to {profile.window:,} tokens",
        f"answers of up to {profile.scaled(USUAL_ANSWER):,}",
        "sees photos" * ("vision" in info.capabilities),
        "always thinks" * bool(profile.always_thinks),
        "runs in Ollama's cloud" * info.remote,
    ]
    lines = [", ".join(filter(None, traits)) + "."]
    if not found:
        return [*lines, "Not checked yet. That happens while it is in use and I am idle."]
    return [
        *lines,
        f"Reads {found.reading_speed:,.0f} tokens a second and writes {found.writing_speed:,.1f}.",
        f"Requests: {_told(found.requests)}. "
        + (
            "It reads the messages that I am unsure of."
            if profile.reads_requests
            else "When I am unsure of a message, I ask you."
        ),
        f"Instructions: {_told(found.instructions)}. "
        + (
            "Its words need no small-model repairs, and if it is quick it gets more steps."
            if profile.follows_instructions
            else "Its words get the repairs for a small model."
        ),
    ]


def _told(score: Score) -> str:
    return f"{score.right} of {score.of} right" + f", {score.wrong} misread" * bool(score.wrong)
