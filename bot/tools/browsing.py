"""The only way to the web. The search skill holds these tools' entries in the registry."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from bot.core.reply import excerpt, filled
from bot.core.translation import _, ngettext
from bot.language.times.zones import country_code, host_zone
from bot.tools.tool import Desk, Job, Preview, Result, Tool, shown
from bot.tools.web import Fetcher, read_page, search
from bot.tools.web.search import MAX_QUERY

LONGEST_URL = 4100


class WebSearch(Tool):
    tool: Literal["web_search"] = "web_search"
    query: Annotated[str, Field(min_length=1, max_length=MAX_QUERY)]
    is_slow = is_web = True

    def preview(self, desk: Desk) -> Preview:
        return Preview(filled(_("Search the web for {query}"), query=shown(self.query)))

    async def perform(self, desk: Desk, job: Job) -> Result:
        country = country_code(desk.settings.timezone or host_zone()) or "US"
        found = await search(self.query, desk.settings.searxng_url, country=country)
        return Result(
            [
                *filled(_("searched the web for {query}"), query=shown(self.query)),
                ": ",
                ngettext("{n} result", "{n} results", len(found)),
            ],
            output="\n\n".join(
                f"{number}. {excerpt(each.title)}\n{each.url}\n{excerpt(each.snippet, 200)}"
                for number, each in enumerate(found, 1)
            ),
            found=found,
        )


class WebRead(Tool):
    tool: Literal["web_read"] = "web_read"
    url: Annotated[str, Field(pattern=r"^https?://\S+$", max_length=LONGEST_URL)]
    is_slow = is_web = True

    def preview(self, desk: Desk) -> Preview:
        return Preview(filled(_("Fetch {address}"), address=shown(self.url)))

    async def perform(self, desk: Desk, job: Job) -> Result:
        fetcher = Fetcher(desk.settings.web_allowed_hosts if job.asker.is_owner else ())
        page = await read_page(self.url, replace(fetcher, seconds=job.seconds or fetcher.seconds))
        return Result(filled(_("read {name}"), name=shown(page.url)), output=page.text, page=page)
