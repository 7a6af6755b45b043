"""Drafts: new pages, uploads, versions and the list of drafts."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.drafts import delivery, new, removal, requests, shelf, sites, versions
from bot.skills.skill import Command, Skill, in_words

SKILL = Skill(
    route=Route.DRAFT_EDIT,
    abilities=[
        Ability(
            delivery.TOOL,
            N_("Web pages"),
            N_("make a page, a small app or a whole site, open yours, and keep every version"),
            example=N_("make a page for my bakery with a menu"),
            topics=("website", "site", "html", "draft", "app", "game", "invitation", "version"),
        )
    ],
    requests={
        removal.RemoveFromDraft: removal.remove_if_there,
        requests.NewPage: in_words(new.make),
        requests.SeveralPages: in_words(sites.offer),
        requests.ChangeVersion: in_words(versions.go_back),
        requests.ListDrafts: in_words(shelf.list_all),
        requests.CloseDraft: in_words(shelf.close),
        requests.RenameDraft: shelf.rename,
        requests.ShowDraft: shelf.show,
        requests.DeleteDraft: shelf.delete,
        requests.RepairDraft: in_words(shelf.repair),
    },
    commands=[
        Command("drafts", N_("List, open, rename or delete pages"), shelf.list_all),
        Command("versions", N_("The open draft's versions"), versions.list_asked),
    ],
    buttons={
        "draft-one": sites.make_one_page,
        "draft-build": sites.build,
        "draft-page": sites.page_tapped,
        "draft-repair": new.repair,
        "draft-undo": versions.undo_tapped,
        "draft-go": versions.version_tapped,
        "draft-versions": versions.list_tapped,
        "draft-list": shelf.list_all,
        "draft-open": shelf.open_tapped,
        "draft-close": shelf.close,
        "draft-aside": shelf.set_aside,
        "draft-rename": shelf.rename_tapped,
        "draft-delete": shelf.delete_tapped,
        "draft-erase": shelf.erase,
        "draft-keep": shelf.keep,
    },
    on_attachment=new.receive,
)
