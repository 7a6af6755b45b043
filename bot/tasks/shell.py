"""Telling a typed command from English, and checking one that the model wrote."""

import re
import shutil
import subprocess

from bot.tasks.phrase import LONGEST_PARSED, QUOTED
from bot.tools import sandbox
from bot.tools.commands import RunCommand
from bot.tools.sandbox import Mode


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BUILT_IN = _words("cd for while until if export source set exit type ulimit umask alias read")
_ALSO_ENGLISH = _words(
    "alias apply as at base clear column compare convert cut display edit exit expand export "
    "factor file find fold for go head help host identify if import info install join last less "
    "link look mail make man more nice open paste pr print read rename reset run say screen "
    "script see service set size sleep sort source split sum tail test time touch tree true type "
    "until view wait wall watch which while who write yes zip"
)
_ENGLISH = _words(
    "a an the my me it them this that these those is are was am be do does how what which to "
    "into of for and then please in on from with i you there here up out again everything"
)
_ABOUT_THE_MACHINE = _words(
    "df free ps pgrep pidof uptime uname hostname whoami who nproc lscpu lsblk lsusb lspci ss "
    "netstat ifconfig vmstat sensors nvidia-smi top journalctl ip systemctl docker"
)
_TAKE_PATHS = _words("head tail sort touch tree")
_TAKE_NO_WORDS = _words("free top date cal uptime sensors users groups id sync false expr seq")
_TAKE_TWO = _words("diff grep test")
_FILTERS = _words("cut grep head tail sort wc")
_LOOK = _FILTERS | _words("cat ls find echo git sed awk diff pwd")
_RUN = re.compile(
    r"(?:please )?(?:run|execute|exec)\b(?: (?:the |this )?(?:shell )?command| this(?=:))?:?\s+"
    r"|\$ ",
    re.IGNORECASE,
)
_FENCED = re.compile(
    r"```(?:(?:bash|sh|shell|zsh|console)?\n)?((?:(?!```).)+?)\n?```|`([^`]+)`"
    r"|\"([^\"]+)\"|“([^”]+)”|'([^']+)'",
    re.DOTALL,
)
_WHERE = re.compile(
    r",?\s+(?:(?P<outside>(?:outside(?: of)?|without)(?: the)? sandbox|unsandboxed)"
    r"|(?P<network>with(?: the)? (?:network|internet)(?: access)?)"
    r"|(?P<sandbox>in(?:side)? the sandbox)|in (?:the|my) (?:terminal|shell))[.!]?$",
    re.IGNORECASE,
)
_SYNTAX = re.compile(r"&&|[|<>]|\$[({A-Za-z_]|;\s*(?:do|done|fi)\b|\s--?[A-Za-z]")
_REMOVES = re.compile(r"\b(?:rm|rmdir|shred|truncate|unlink)\b|-delete\b")
_GOES_FAR = re.compile(
    r"\bgit\b[^|;&]*? (push|commit|reset|clean|restore|stash)\b"
    r"|\b(publish|curl|wget|scp|ssh|mail)\b"
)
_ASKING = {
    "reset": "undo",
    "clean": "discard",
    "restore": "revert|undo|discard|throw",
    "curl": "http",
}
_ASKS_TO_REMOVE = re.compile(
    r"\b(?:delet|remov|eras|rid\b|clean|clear|wipe|trash|bin\b|purge|drop|throw|discard|empty|rm\b"
    r"|destroy|nuke|zap|scrap|ditch|toss|chuck|junk|can go|gone|lose|any ?more|no longer)"
)


def place_asked(text: str) -> tuple[str, Mode | None]:
    """The text without a closing "outside the sandbox" or the like, and the mode it names."""
    where = _WHERE.search(text, max(len(text) - 50, 0))
    if where is None:
        return text, None
    return text[: where.start()], Mode(where.lastgroup) if where.lastgroup else None


def is_program(word: str) -> bool:
    return word in _BUILT_IN or word.startswith("./") or bool(word and shutil.which(word))


def explicit(text: str, *, loosely: bool = False) -> RunCommand | None:
    """The command, if `text` is one. `loosely` takes nearly anything after "run" for one."""
    text, mode = place_asked(text.strip())
    run = _RUN.match(text)
    typed = text[run.end() :] if run else text
    if (fenced := _FENCED.fullmatch(typed.rstrip(".!?"))) and (run or typed[0] == "`"):
        command = next(filter(None, fenced.groups()))
        return RunCommand(command=command, mode=mode) if command.strip() else None
    command = _as_meant(typed)
    first, *rest = re.sub(QUOTED, "''", command[:LONGEST_PARSED]).split() or [""]
    has_syntax = bool(_SYNTAX.search(command))
    is_bare = first in _TAKE_TWO and not (rest[1:] or has_syntax)
    if run and loosely:
        is_one = (
            bool(first) and first not in _ENGLISH and (is_program(first) or has_syntax or not rest)
        )
    elif is_bare or not is_program(first) or re.search(r"(?:,| and) then ", command):
        is_one = False
    elif first in _TAKE_NO_WORDS and not run and rest and all(map(str.isalpha, rest)):
        is_one = False  # "free shipping limit"
    elif first in _ALSO_ENGLISH and not run:
        only_paths = first in _TAKE_PATHS and all(re.search("[./]", word) for word in rest)
        is_one = only_paths or (has_syntax and not _ENGLISH.intersection(rest[:2]))
    else:
        is_one = not _ENGLISH.intersection(rest) or (has_syntax and "and" not in rest)
    return RunCommand(command=command, mode=mode) if is_one else None


def _as_meant(typed: str) -> str:
    """Undo what a phone's keyboard does to a command."""
    command = re.sub(r"(?<=\s)—(?=\w)", "--", typed.translate(str.maketrans("“”‘’", "\"\"''")))
    first = re.match(r"[A-Z][a-z\d]*(?=\s|$)", command)
    if first and not shutil.which(first[0]) and is_program(first[0].lower()):
        return command[0].lower() + command[1:]
    return command


def _programs(command: str) -> list[str]:
    bare = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "_", command)
    return re.findall(r"(?:^|&&|[|;]|\$\()\s*([^\s=;|&(){}]+)(?=\s|$|\))", bare)


def is_about_the_machine(command: str) -> bool:
    """Whether the sandbox would give a misleading answer."""
    programs = set(_programs(command))
    is_plain = programs <= _ABOUT_THE_MACHINE | _FILTERS and not re.search(r"[;&<>$`\n]", command)
    return is_plain and bool(programs & _ABOUT_THE_MACHINE)


def only_looks(command: str) -> bool:
    changes = re.search(r">|-delete|-exec| -[io]\b|\bgit (?!status|diff|log|show|grep)", command)
    return not changes and set(_programs(command)) <= _LOOK


def asks_to_remove(request: str) -> bool:
    return bool(_ASKS_TO_REMOVE.search(request.lower()))


def fault_in(command: str, request: str) -> str | None:
    """What is wrong with a command that the model wrote for `request`. Runs nothing."""
    parsed = subprocess.run(
        [sandbox.shell(), "-n"],
        input=command.encode(),
        capture_output=True,
        env=sandbox.environment(Mode.SANDBOX),
        check=False,
    )
    if parsed.returncode:
        return "That is not valid shell syntax."
    programs = _programs(command)
    if "sudo" in programs:
        return "Do not use sudo."
    for program in programs:
        if not is_program(program) and program not in ("do", "done", "then", "else", "fi"):
            return f"There is no program called {program}."
    if re.search(r"path/to|<\w+>|\byour_\w+", command):
        return "Use real names, not placeholders."
    if _REMOVES.search(command) and not asks_to_remove(request):
        return "I did not ask to delete anything."
    for deed in (found[1] or found[2] for found in _GOES_FAR.finditer(command)):
        if not re.search(f"(?i){deed}|{_ASKING.get(deed, deed)}", request):
            return f"I did not ask for {deed}."
    return None
