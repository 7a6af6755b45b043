"""Where sites go: a folder, or a branch of a git remote, which is a folder while it is cloned."""

import asyncio
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote, unquote

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt
from bot.core.settings import Settings
from bot.core.translation import N_, _
from bot.tools import terminal
from bot.tools.publishing.folders import Folders

GIT_SECONDS = 120
_PUSHES = 3
NOT_SET = N_(
    "I have nowhere to publish yet. The shortest way is GitHub Pages, which is free:\n1. On "
    "GitHub, make a public repository called sites, with a README. In its Settings → Pages, "
    "choose the branch main.\n2. Put these lines in my .env file, with your own name there, "
    "and restart me:\nPOCKETDESK_PUBLISH_TO=git@github.com:NAME/sites.git\n"
    "POCKETDESK_PUBLISH_URL=https://NAME.github.io/sites\n\nThat uses this computer's SSH "
    "key. With a token, the first address is https://NAME:TOKEN@github.com/NAME/sites.git. "
    "It can also be any other git remote, or a folder that your own web server serves."
)
# People paste a password as it is, with any @, / or # in it.
_LOGIN = re.compile(r"(?<=://)(?:([^/:]*):(.*)|([^/]*))@")
_NOT_FOR_GIT = re.compile(r"(?:TELEGRAM|OLLAMA|POCKETDESK)_\w+|GIT_(?:DIR|WORK_TREE|INDEX_FILE)")
_GIT = "git -c core.hooksPath=/dev/null -c commit.gpgSign=false -c gc.auto=0 -c maintenance.auto=0"
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "SSH_ASKPASS_REQUIRE": "never",
    **{f"GIT_{who}_NAME": "Pocketdesk" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "pocketdesk@localhost" for who in ("AUTHOR", "COMMITTER")},
}
_BYTE_FOR_BYTE = "* -text -eol -filter -ident -working-tree-encoding\n"
_CAUSES = {
    r"Host key verification": N_(
        "This computer doesn't know the server of {place} yet. Connect to it once with ssh."
    ),
    r"Authentication failed|could not read (?:Username|Password)|Permission (?:denied|to)|: 40[13]"
    r"|access denied": N_("{place} refused my key or token. It needs the right to write there."),
    r"not found|does not (?:exist|appear to be)": N_(
        "There is no repository at {place}, or it is hidden from me. Check POCKETDESK_PUBLISH_TO."
    ),
    r"rejected\]": N_("{place} rejected the push, and I never force one."),
    r"resolve host|connect|unreachable": N_("I couldn't reach {place}."),
    r"": N_("Git couldn't work with {place}."),
}


class Folder:
    def __init__(self, path: Path) -> None:
        self.name = str(path)

    async def check(self) -> None:
        root = Path(self.name)
        nearest = next(path for path in (root, *root.parents) if os.access(path, os.F_OK))
        if not nearest.is_dir() or not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
            raise PocketdeskError(
                _("I can't write in {root}. Check POCKETDESK_PUBLISH_TO.", root=root)
            )

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Folders]:
        await self.check()
        yield Folders(Path(self.name))

    async def change(self, name: str, how: Callable[[Folders], None], message: str) -> None:
        async with self.opened() as folders:
            await asyncio.to_thread(how, folders)


class _OvertakenError(PocketdeskError):
    """Someone else pushed first."""


class Remote:
    def __init__(self, address: str) -> None:
        self.name = _LOGIN.sub("", address)
        login = _LOGIN.search(address)
        parts = [unquote(part) for part in login.groups() if part is not None] if login else []
        encoded = [quote(part, safe="") for part in parts]
        # A name alone is a token, except for ssh.
        self._secrets = {*parts[-1:], *encoded[-1:]} - {""} if address[:4] == "http" else set()
        url, _hash, self._branch = self.name.partition("#")
        self._url = url.replace("://", f"://{':'.join(encoded)}@", 1) if login else url

    async def check(self) -> None:
        """Anyone can read a public repository, so this rehearses a push as well."""
        async with self.opened() as folders:
            await self._git(folders.root, "commit", "--allow-empty", "-qm", "Never sent")
            await self._git(folders.root, "push", "--dry-run", "origin", "HEAD")

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Folders]:
        """A fresh clone of the branch's tip."""
        if shutil.which("git") is None:
            raise PocketdeskError(
                _("I need git to publish to {name}, and it isn't installed.", name=self.name)
            )
        with tempfile.TemporaryDirectory(prefix="pocketdesk-publish-") as folder:
            root = Path(folder).resolve()
            shallow = ("--depth=1", "--no-single-branch", "--no-local", "--no-tags", "--template=")
            await self._git(root, "clone", "-qn", "-o", "origin", *shallow, "--", self._url, ".")
            (root / ".git/info").mkdir(exist_ok=True)
            (root / ".git/info/attributes").write_text(_BYTE_FOR_BYTE)
            await self._check_out(root)
            yield Folders(root)

    async def change(self, name: str, how: Callable[[Folders], None], message: str) -> None:
        """One commit of that folder on top of the branch, or none if it changes nothing."""
        for left in reversed(range(_PUSHES)):
            async with self.opened() as folders:
                await asyncio.to_thread(how, folders)
                root = folders.root
                if not await self._git(root, "status", "--porcelain", "--ignored", "-uall", name):
                    return
                await self._git(root, "add", "--all", "--force", "--", name)
                await self._git(root, "commit", "-qm", message)
                try:
                    await self._git(root, "push", "-q", "origin", "HEAD")
                    return
                except _OvertakenError:
                    if not left:
                        raise

    async def _check_out(self, root: Path) -> None:
        listing = ("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin")
        branches = set((await self._git(root, *listing)).split()) - {"HEAD"}
        branch = self._branch or await self._git(root, "branch", "--show-current")
        if branches and not self._branch and branch not in branches:
            branch, *others = sorted(branches)
            if others:
                raise PocketdeskError(
                    _(
                        "{name} has no default branch. Name one after it, as in #{branch}.",
                        name=self.name,
                        branch=branch,
                    )
                )
        if branch in branches:
            await self._git(root, "checkout", "-qfB", branch, f"refs/remotes/origin/{branch}")
        else:
            await self._git(root, "symbolic-ref", "HEAD", f"refs/heads/{branch}")

    async def _git(self, root: Path, *arguments: str) -> str:
        ours = {name: text for name, text in os.environ.items() if not _NOT_FOR_GIT.fullmatch(name)}
        program, output = [*_GIT.split(), *arguments], terminal.Output()
        code = await terminal.run(program, root, ours | _ENVIRONMENT, GIT_SECONDS, output)
        if code == 0:
            return output.text()
        said = re.sub(r"(?m)^(?:hint: |To |error: failed to push).*", "", output.text())
        if code is None:
            raise PocketdeskError(
                _(
                    "{name} didn't finish answering in {seconds} seconds. Ask me “is it live?” "
                    "to see how things stand.",
                    name=self.name,
                    seconds=GIT_SECONDS,
                )
            )
        cause = next(words for sign, words in _CAUSES.items() if re.search(sign, said, re.I))
        is_overtaken = re.search(r"fetch first|non-fast-forward|cannot lock ref", said)
        for secret in self._secrets:
            said = said.replace(secret, "…")
        said = excerpt(re.sub(r"(?<=://)[^/\s]*@", "", said), 400)
        error = _OvertakenError if is_overtaken else PocketdeskError
        raise error(_(cause, place=self.name) + " " + _("Git said: {said}", said=said))


def target_of(settings: Settings) -> Folder | Remote:
    if settings.publish_to is None:
        raise PocketdeskError(_(NOT_SET))
    address = settings.publish_to.get_secret_value()
    if re.match(r"[^/]+:", address):
        return Remote(address)
    place, mark, branch = address.partition("#")
    path = Path(place).expanduser().resolve()
    if path.suffix == ".git" or all(os.path.lexists(path / each) for each in ("HEAD", "objects")):
        return Remote(f"{path}{mark}{branch}")
    return Folder(Path(address).expanduser().resolve())
