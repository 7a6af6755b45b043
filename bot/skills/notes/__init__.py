"""Notes: kept word for word, and found again by word or by meaning."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.everyday.turns import by_action
from bot.skills.notes import handlers, keeping, lookup, requests, views
from bot.skills.skill import Command, Skill, in_words

SKILL = Skill(
    route=Route.NOTE,
    abilities=[
        Ability(
            views.ABILITY,
            N_("Notes"),
            # Translators: completes “I can …”.
            N_("save notes and find them again"),
            # Translators: an example of what to type.
            N_("note: the gate code is 4412"),
            topics=("note", "remember", "memory", "save", "memo"),
        )
    ],
    requests={
        requests.SaveNote: handlers.save,
        requests.FindNotes: handlers.find,
        requests.Recall: in_words(lookup.recall),
        requests.OpenNote: handlers.act_on,
        requests.DeleteNote: handlers.act_on,
        requests.EditNote: handlers.act_on,
        requests.AppendNote: handlers.act_on,
    },
    commands=[
        Command("note", N_("Save a note"), handlers.note_command),
        Command("notes", N_("List or search your notes"), handlers.notes_command),
    ],
    buttons={
        "note": by_action(
            {
                "open": handlers.on_open_button,
                "edit": handlers.on_edit_button,
                "page": handlers.on_page_button,
                "save": handlers.on_save_button,
                "delete": keeping.on_delete_button,
                "wipe": keeping.on_delete_all_button,
                "restore": keeping.on_restore_button,
                "revert": keeping.on_revert_button,
                "model": lookup.on_model_button,
            }
        )
    },
)
