"""Sending a draft, list or note to a group, and taking the group's version of a draft back."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.share import sending, taking, texts
from bot.skills.share.requests import (
    PickGroup,
    PickList,
    SendDraft,
    SendIt,
    SendList,
    SendNote,
    SendUpdate,
    TakeBack,
)
from bot.skills.skill import Command, Skill

SKILL = Skill(
    route=Route.DRAFT_SHARE,
    abilities=[
        Ability(
            sending.TOOL,
            N_("Groups"),
            N_("send a list, a note or a draft to a group, where members edit a draft together"),
            example=N_("send the draft to book club"),
            topics=("share", "send", "post"),
        )
    ],
    requests={
        SendDraft: sending.share,
        SendList: texts.send_list,
        SendNote: texts.send_note,
        SendIt: texts.send_it,
        PickList: texts.send_list,
        PickGroup: sending.typed,
        SendUpdate: taking.send_update,
        TakeBack: taking.take_back,
    },
    commands=[Command("share", N_("Send the open draft to a group"), sending.command)],
    buttons={
        "share": sending.offer,
        "share-to": sending.picked,
        "share-back": taking.tapped,
        "share-list": texts.list_picked,
        "share-note": texts.note_picked,
    },
    signals={"shared": sending.delivery_ended, "shared-text": texts.delivery_ended},
)
