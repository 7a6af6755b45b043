"""The edits that a message can ask for. The reader marks their words; the page settles the rest."""

from bot.pages.edit.requests.base import Edit
from bot.pages.edit.requests.follow_ups import CorrectEdit, FaultPart, Remark, RepeatEdit
from bot.pages.edit.requests.looks import ChangeLook, Restyle
from bot.pages.edit.requests.parts import (
    AddPart,
    ChangeBehaviour,
    MovePart,
    RemovePart,
    ReshapePart,
    SwapParts,
)
from bot.pages.edit.requests.words import LinkPart, RepriceAll, RewordPart, SetWords, TranslatePart

__all__ = [
    "EDITS",
    "AddPart",
    "ChangeBehaviour",
    "ChangeLook",
    "CorrectEdit",
    "Edit",
    "FaultPart",
    "LinkPart",
    "MovePart",
    "Remark",
    "RemovePart",
    "RepeatEdit",
    "RepriceAll",
    "ReshapePart",
    "Restyle",
    "RewordPart",
    "SetWords",
    "SwapParts",
    "TranslatePart",
]

EDITS = (
    Restyle,
    ChangeLook,
    SetWords,
    RepriceAll,
    AddPart,
    RemovePart,
    MovePart,
    SwapParts,
    LinkPart,
    RewordPart,
    TranslatePart,
    ReshapePart,
    ChangeBehaviour,
    RepeatEdit,
    CorrectEdit,
    FaultPart,
    Remark,
)
