"""Which files a commit is to cover. If the words leave that open, git is asked, then the user."""

import contextlib
import re
import shlex
import subprocess
from pathlib import PurePosixPath

from bot.core.errors import PocketdeskError
from bot.core.reply import listed
from bot.tasks.looking import terms
from bot.tasks.phrase import QUOTED, unquoted
from bot.tasks.project import Project, project_of
from bot.tasks.rules import argument, says
from bot.tasks.task import Commit, Focus, Say, Step

_STATUS = "git -c core.quotePath=false status --short -uall ."
_NO_NAME = terms("commit change file fix edit work message git other rest else push leave out one")


def message_in(clause: str, marked: str) -> str:
    """Quoted, else announced, else as the tagger marked it."""
    quotes = [unquoted(each) for each in re.findall(QUOTED, clause)]
    quotes = [each for each in quotes if not re.fullmatch(r"[\w /-]+\.\w{1,4}", each)]
    if announced := says("message", clause):
        marked = announced["text"].rstrip(".")
    elif " " not in marked or says("but", clause):
        marked = ""
    return quotes[-1] if quotes else marked


def steps(here: Project, wish: Commit, focus: Focus, status: str | None = None) -> list[Step]:
    if more := says("no_plain_commit", wish.words):
        raise PocketdeskError(
            f"I make only plain commits, so “{more[0]}” is beyond me. Give me the git command."
        )
    changed = [here.folder + unquoted(line[3:].split(" -> ")[-1]) for line in _lines(status)]
    cue = says("but", wish.words)
    head, tail = (wish.words[: cue.start()], wish.words[cue.end() :]) if cue else (wish.words, "")
    left_out = _named(here, tail, wish.paths, changed)
    named = [path for path in _named(here, head, wish.paths, changed) if path not in left_out]
    own = [path for path in focus.changed if path.startswith(here.folder) and path not in left_out]
    is_all = says("every_file", head) and not says("picky", head)
    may_be_own = says("picky", head) or not wish.after_a_look
    is_own = bool(may_be_own and (says("own_change", head) or wish.message))
    if status is None:
        is_loose = len(_named(here, wish.words, wish.paths, here.files)) > len(wish.paths)
        is_settled = (named or is_all or (own and is_own)) and not says("several", head)
        if is_loose or (cue and not left_out) or not is_settled:
            return [here.command(_STATUS), wish]
    elif not changed:
        return [Say(text=f"There is nothing to commit in {here.name}.", ok=False)]
    else:
        own, rest = [p for p in own if p in changed], [p for p in changed if p not in left_out]
        is_all = is_all or not (named or says("picky", head) or (own and own != rest))
        if says("several", head) and not named[1:]:
            is_own = len(own) > 1 and len(rest) > 2 and not wish.after_a_look
            named, is_all = [], len(rest) == 2 or is_all or not own[1:]
            is_all = is_all and (len(rest) == 2 or not re.search(r"(?i)\bboth\b", head))
        is_unclear = cue and not left_out and (is_all and rest[1:]) and terms(tail) - _NO_NAME
        if is_unclear or not (named or is_all or (own and is_own) or len(rest) == 1):
            focus.message = wish.message
            names = listed([here.within(path) for path in changed[:9]])
            how = "Say “commit everything”, or “commit” and their names."
            return [
                Say(text=f"Which should I commit? There are changes in {names}. {how}", ok=False)
            ]
        own = own or rest
    paths = named + own * bool(says("besides", head)) if named else [] if is_all else own
    message, focus.message = wish.message or focus.message, ""
    return [here.command(_command(here, list(dict.fromkeys(paths)), left_out, message))]


def _lines(status: str | None) -> list[str]:
    return [line for line in (status or "").split("\n") if re.match(r"[ A-Z?]{2} ", line)]


def _named(here: Project, words: str, spelt: list[str], files: list[str]) -> list[str]:
    """The paths that these words spell or call by a part of their name; else by their folder's."""
    said = terms(words) - terms(here.folder)
    found = [path for path in spelt if said & terms(PurePosixPath(path).stem)]
    said -= terms(" ".join(spelt)) | _NO_NAME
    called = [path for path in files if said & terms(PurePosixPath(path).stem)]
    said -= terms(" ".join(called))
    return found + called + [p for p in files if said & terms(str(PurePosixPath(p).parent))]


def _command(here: Project, paths: list[str], left_out: list[str], message: str) -> str:
    """With paths, what else is staged stays out."""
    places = [*map(here.within, paths), *(f":!{here.within(path)}" for path in left_out)]
    spec = f" -- {' '.join(map(argument, places))}" if places else ""
    names = listed([PurePosixPath(path).name for path in paths[:3]]) if paths else here.name
    commit = f"git{_identity(here)} commit -m {shlex.quote(message or f'Update {names}')}{spec}"
    left = " && git status --short | sed 's/^.../Left uncommitted: /'"
    return f"git add -A{spec} && {commit}{left * bool(spec)}"


def _identity(here: Project) -> str:
    """The sandbox hides the owner's own git settings."""
    top = project_of(here.workspace, here.folder, [".git"]) or ""
    if re.search(r"(?m)^\s*email ?=", Project(here.workspace, top, []).text(".git/config")):
        return ""
    said = ""
    for key, otherwise in {"name": "Pocketdesk", "email": "pocketdesk@localhost"}.items():
        with contextlib.suppress(OSError):
            asked = ["git", "config", "--global", "--includes", f"user.{key}"]
            value = subprocess.run(asked, capture_output=True, text=True, cwd="/").stdout.strip()
            said += f" -c user.{key}={shlex.quote(value or otherwise)}"
    return said
