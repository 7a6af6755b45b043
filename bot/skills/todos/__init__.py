"""To-do, shopping and other named lists."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.everyday.turns import by_action
from bot.skills.skill import Command, Skill
from bot.skills.todos import handlers, requests, views

SKILL = Skill(
    route=Route.TODO,
    abilities=[
        Ability(
            views.ABILITY,
            N_("To-dos"),
            # Translators: completes “I can …”.
            N_("keep to-do and shopping lists"),
            # Translators: an example of what to type.
            N_("add milk and eggs to the shopping list"),
            topics=("todo", "task", "list", "shopping", "grocery", "checklist"),
        )
    ],
    requests={
        requests.AddItems: handlers.add,
        requests.AddPurchase: handlers.add,
        requests.StartList: handlers.add,
        requests.MaybeItem: handlers.offer,
        requests.ShowList: handlers.show,
        requests.ShowLists: handlers.show,
        requests.CheckList: handlers.check,
        requests.RemoveItems: handlers.change,
        requests.TickItems: handlers.change,
        requests.UntickItems: handlers.change,
        requests.MoveItems: handlers.change,
        requests.RewordItem: handlers.change,
        requests.ClearList: handlers.change,
        requests.ClearFinished: handlers.change,
    },
    commands=[
        Command("todo", N_("Show your lists, or add a task"), handlers.todo_command),
        Command("done", N_("Tick off an item"), handlers.done_command),
    ],
    buttons={
        "todo": by_action(
            {
                "show": handlers.on_show_button,
                "tick": handlers.on_tick_button,
                "sweep": handlers.on_sweep_button,
                "undo": handlers.on_undo_button,
                "add": handlers.on_add_button,
            }
        )
    },
)
