"""Every error here carries the sentence that the user will read.

PocketdeskError
├── SettingsError      a setting is missing or wrong
├── NotAllowedError    this person may not do that
├── UndeliverableError a chat refuses a reply for good
├── CloudError         it would leave the machine unasked; the owner gets a card
└── ModelError         no usable answer; the reply gets a Retry button
    ├── NoAnswerError  the server did its part, but the model only reasoned
    └── TooLongError   the prompt cannot fit the window, so a retry would not help
"""

from bot.core.translation import _


class PocketdeskError(Exception):
    pass


class SettingsError(PocketdeskError):
    pass


class NotAllowedError(PocketdeskError):
    pass


class UndeliverableError(PocketdeskError):
    pass


class CloudError(PocketdeskError):
    """Its arguments are the model, and "text" or "photos"."""

    def __str__(self) -> str:
        model, what = self.args
        if what == "photos":
            return _(
                "{model} runs in Ollama's cloud, and my owner hasn't approved sending photos off "
                "this machine, so I sent nothing. The owner can decide with /model.",
                model=model,
            )
        return _(
            "{model} runs in Ollama's cloud, and my owner hasn't approved sending text off this "
            "machine, so I sent nothing. The owner can decide with /model.",
            model=model,
        )


class ModelError(PocketdeskError):
    pass


class NoAnswerError(ModelError):
    pass


class TooLongError(ModelError):
    pass
