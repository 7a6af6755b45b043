"""The sentences that name a list. A built-in list has its own, so that its name can inflect."""

from collections.abc import Sequence

from bot.core.translation import _, joined, ngettext, pgettext
from bot.skills.todos.names import SHOPPING, TASKS


def shown_name(name: str) -> str:
    return _for(name, pgettext("list name", "shopping"), pgettext("list name", "to-do"), name)


def added(name: str, items: str) -> str:
    return _for(
        name,
        # Translators: {items} is like ““milk” and “eggs”” or “6 items”, here and below.
        _("Added {items} to your shopping list."),
        _("Added {items} to your to-do list."),
        # Translators: {list} is the name that the person gave it, here and below.
        _("Added {items} to your {list} list."),
    ).format(items=items, list=name)


def moved(name: str, items: str) -> str:
    return _for(
        name,
        _("Moved {items} to your shopping list."),
        _("Moved {items} to your to-do list."),
        _("Moved {items} to your {list} list."),
    ).format(items=items, list=name)


def summary_of_adding(name: str, count: int) -> str:
    return _for(
        name,
        # Translators: completes “I …”.
        ngettext(
            "added {n} item to your shopping list", "added {n} items to your shopping list", count
        ),
        # Translators: completes “I …”.
        ngettext("added {n} item to your to-do list", "added {n} items to your to-do list", count),
        # Translators: completes “I …”.
        ngettext(
            "added {n} item to your {list} list",
            "added {n} items to your {list} list",
            count,
            list=name,
        ),
    )


def already_on(name: str, items: str) -> str:
    return _for(
        name,
        _("Already on your shopping list: {items}."),
        _("Already on your to-do list: {items}."),
        _("Already on your {list} list: {items}."),
    ).format(items=items, list=name)


def removed(names: Sequence[str], items: str) -> str:
    if names[1:]:
        # Translators: {lists} names two or more.
        return _("Removed {items} from your {lists} list.", items=items, lists=_all(names))
    return _for(
        names[0],
        _("Removed {items} from your shopping list."),
        _("Removed {items} from your to-do list."),
        _("Removed {items} from your {list} list."),
    ).format(items=items, list=names[0])


def summary_of_removing(names: Sequence[str], count: int) -> str:
    if names[1:]:
        # Translators: completes “I …”. {lists} names two or more.
        return ngettext(
            "removed {n} item from your {lists} list",
            "removed {n} items from your {lists} list",
            count,
            lists=_all(names),
        )
    return _for(
        names[0],
        # Translators: completes “I …”.
        ngettext(
            "removed {n} item from your shopping list",
            "removed {n} items from your shopping list",
            count,
        ),
        # Translators: completes “I …”.
        ngettext(
            "removed {n} item from your to-do list", "removed {n} items from your to-do list", count
        ),
        # Translators: completes “I …”.
        ngettext(
            "removed {n} item from your {list} list",
            "removed {n} items from your {list} list",
            count,
            list=names[0],
        ),
    )


def cleared(name: str | None, count: int, finished_only: bool) -> str:
    items = ngettext("{n} item", "{n} items", count)
    if finished_only:
        # Translators: what was cleared, for “Cleared {items}.”
        items = ngettext("{n} finished item", "{n} finished items", count)
    if not name:
        # Translators: {items} is like “3 items” or “3 finished items”, here and below.
        return _("Cleared {items}.", items=items)
    return _for(
        name,
        _("Cleared {items} from your shopping list."),
        _("Cleared {items} from your to-do list."),
        _("Cleared {items} from your {list} list."),
    ).format(items=items, list=name)


def how_to_clear(name: str) -> str:
    return _for(
        name,
        _("I changed nothing. To empty it, say “clear my shopping list”."),
        _("I changed nothing. To empty it, say “clear my to-do list”."),
        _("I changed nothing. To empty it, say “clear my {list} list”.", list=name),
    )


def empty(name: str) -> str:
    return _for(
        name,
        _("Your shopping list is empty."),
        _("Your to-do list is empty."),
        _("Your {list} list is empty.", list=name),
    )


def already_empty(name: str | None) -> str:
    if not name:
        return _("Your lists are already empty.")
    return _for(
        name,
        _("Your shopping list is already empty."),
        _("Your to-do list is already empty."),
        _("Your {list} list is already empty.", list=name),
    )


def not_on(name: str, item: str) -> str:
    if not name:
        return _("No, I don't see “{item}” on your lists.", item=item)
    return _for(
        name,
        _("No, I don't see “{item}” on your shopping list."),
        _("No, I don't see “{item}” on your to-do list."),
        _("No, I don't see “{item}” on your {list} list."),
    ).format(item=item, list=name)


def is_on(name: str, item: str, done: bool) -> str:
    if done:
        return _for(
            name,
            _("Yes, “{item}” is on your shopping list, and it's ticked off."),
            _("Yes, “{item}” is on your to-do list, and it's ticked off."),
            _("Yes, “{item}” is on your {list} list, and it's ticked off."),
        ).format(item=item, list=name)
    return _for(
        name,
        _("Yes, “{item}” is on your shopping list."),
        _("Yes, “{item}” is on your to-do list."),
        _("Yes, “{item}” is on your {list} list."),
    ).format(item=item, list=name)


def _for(name: str, shopping: str, tasks: str, other: str) -> str:
    return {SHOPPING: shopping, TASKS: tasks}.get(name, other)


def _all(names: Sequence[str]) -> str:
    return joined([shown_name(name) for name in names])
