"""axe-core's verdict on a page in a tab. Needs `npm` and `registry`."""

from tests.support.npm import package

_RUN = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(fault => ["serious", "critical"].includes(fault.impact))
  .map(fault => `${fault.id}: ${fault.nodes.map(node => node.target).join(", ")}`)"""


async def serious_faults(tab):
    if not await tab.page.evaluate("'axe' in window"):
        await tab.page.evaluate(package("axe-core", "4.14.1")["axe.min.js"].decode())
    return await tab.page.evaluate(_RUN)
