"""Putting a site online and taking it down. A call holds every byte that will go out."""

import io
from dataclasses import replace
from typing import Literal
from urllib.parse import quote

from bot.core.reply import File, excerpt, filled, link, listed
from bot.core.settings import Settings
from bot.core.translation import N_, _, ngettext
from bot.tools.publishing.folders import Inside, Mark, Name
from bot.tools.publishing.targets import Remote, target_of
from bot.tools.tool import Desk, Job, Preview, Result, Tool, Words, guarded, shown
from bot.tools.workspace import size_in_words

ABILITY = replace(
    guarded(
        "publish",
        N_("Publishing"),
        N_("put a page online, update it and take it down"),
        N_("publish it"),
        "publish host deploy live",
    ),
    always_asks=True,
)


def address_of(settings: Settings, folder: str, mark: Mark) -> str | None:
    return settings.publish_url and f"{settings.publish_url}/{folder}/{quote(mark.home)}"


def qr_code(folder: str, address: str) -> File:
    import segno

    picture = io.BytesIO()
    segno.make_qr(address, error="m").save(picture, kind="png", scale=20)
    return File(f"{folder}-qr.png", picture.getvalue(), as_picture=True)


class _OnAFolder(Tool):
    folder: Name
    mark: Mark
    altered: list[str]
    """Files there that were changed by hand, which the card says will be lost."""
    ability = ABILITY
    is_slow = True

    @property
    def permission(self) -> str:
        return ABILITY.name

    def _card(self, desk: Desk, title: str, detail: str, notes: list[str]) -> Preview:
        target = target_of(desk.settings).name
        address = address_of(desk.settings, self.folder, self.mark)
        lines: list[Words] = [
            filled(_("Folder: {folder} in {place}"), folder=shown(self.folder), place=shown(target))
        ]
        if address:
            lines.append(filled(_("Address: {address}"), address=shown(address)))
        if self.altered:
            names = excerpt(listed(self.altered), 300)
            lines.append(
                [_("⚠️ Changes that I didn't make there will be lost, in: {names}", names=names)]
            )
        lines += [[note] for note in notes]
        return Preview([title], detail, notes=lines, state=f"{target} {address}")

    async def _put(self, desk: Desk, files: dict[str, bytes], message: str) -> Words:
        """Returns what is left to say."""
        target = target_of(desk.settings)
        await target.change(
            self.folder, lambda root: root.put(self.folder, self.mark, files, self.altered), message
        )
        return (
            [". ", _("Your host may need a few minutes to catch up")]
            if isinstance(target, Remote)
            else []
        )


class PublishSite(_OnAFolder):
    tool: Literal["publish"] = "publish"
    title: str
    files: dict[Inside, bytes]
    notes: list[str]

    @property
    def _what(self) -> str:
        return _("version {number} of “{title}”", number=self.mark.version, title=self.title)

    def preview(self, desk: Desk) -> Preview:
        size = size_in_words(sum(map(len, self.files.values())))
        title = ngettext(
            "Publish {what} ({n} file, {size}) for anyone to see",
            "Publish {what} ({n} files, {size}) for anyone to see",
            len(self.files),
            what=self._what,
            size=size,
        )
        return self._card(desk, title, "\n".join(sorted(self.files)), self.notes)

    async def perform(self, desk: Desk, job: Job) -> Result:
        message = f"Publish {self.folder}, version {self.mark.version}"
        remark = await self._put(desk, self.files, message)
        if address := address_of(desk.settings, self.folder, self.mark):
            did = filled(
                _("published {what} at {address}"), what=self._what, address=link(address, address)
            )
            return Result([*did, *remark], file=qr_code(self.folder, address))
        did = filled(
            _("published {what} in the folder {folder}"), what=self._what, folder=shown(self.folder)
        )
        hint = _("Set POCKETDESK_PUBLISH_URL, and I can give you its address and a QR code")
        return Result([*did, f". {hint}"])


class TakeSiteDown(_OnAFolder):
    tool: Literal["take_down"] = "take_down"

    def preview(self, desk: Desk) -> Preview:
        notes = [_("These files are removed there. Your drafts stay as they are.")]
        if isinstance(target_of(desk.settings), Remote):
            notes.append(_("The repository's history keeps a copy."))
        return self._card(
            desk, _("Take down {folder}", folder=self.folder), "\n".join(self.mark.files), notes
        )

    async def perform(self, desk: Desk, job: Job) -> Result:
        remark = await self._put(desk, {}, f"Take down {self.folder}")
        return Result([*filled(_("took down {folder}"), folder=shown(self.folder)), *remark])
