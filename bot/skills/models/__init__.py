"""/model: pick a model, see what is known of each, and decide what may go to a cloud one."""

from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.models import choosing, cloud
from bot.skills.skill import Command, Skill

SKILL = Skill(
    route=Route.STATUS,
    commands=[Command("model", N_("Pick the model"), choosing.offer)],
    buttons={"model": choosing.picked, "cloud": cloud.decided, "cloud-off": cloud.withdraw},
    owners_only=True,
)
