"""The host's own steps for each common job. None of them asks the model what to do."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt, listed
from bot.language.phrasing import is_question, unquoted
from bot.tasks import committing, editing, looking, source
from bot.tasks.job import Job, Kind
from bot.tasks.phrase import QUOTED, phrase_of
from bot.tasks.project import Project, project_of, projects_in
from bot.tasks.rules import argument, says, swap_in
from bot.tasks.task import (
    Commit,
    Diagnose,
    Explain,
    Focus,
    Recall,
    Revise,
    Say,
    Step,
    Study,
    with_reading,
)
from bot.tools.commands import RunCommand
from bot.tools.outputs import ERROR_WORDS
from bot.tools.reading import ReadFile, SearchFiles
from bot.tools.textfile import lines_of
from bot.tools.writing import EditFile

STUDY_CHARACTERS = 1500
_IDENTIFIER = re.compile(r"\b[a-z]+[_A-Z]\w+")
_TROUBLE = re.compile(
    r"(?i)(?:any )?(?:errors?|problems|failures|exceptions|warnings)"
    r"(?: (?:and|or) \w+|(?: \w+)? log)?"
)
_ALL = re.compile(r"(?i)\b(?:all|every\w*|throughout|across|rename)\b")
_ASKING = looking.terms(
    "find search grep look show list define declare configure set use call mention contain "
    "anywhere code files repo project left live come keep kept"
)
_ITS_SORT = re.compile(
    r"(?i)\b(?:function|method|class|variable|constant|setting|word|string|called|named|comment)s?\b"
)
_A_PLACE = re.compile(r" (?:in|inside|on|of|across) ((?:(?! in ).)+)$")
_OF_THE_CODE = re.compile(r"(?i)\bhow\b(?! m(?:any|uch)).*\b(?:calculat|work|comput|decid|handl)")
_WANTS_AN_ANSWER = re.compile(r"(?i)\b(?:where|who|when|how|what(?! files?))\b")
_ARGUMENTS = re.compile(r" (?:with (?:the )?(?:arg\w* |flag |option )?|on |(?=[-\d]))(.+)")


class _WhichProjectError(PocketdeskError):
    pass


@dataclass
class Scene:
    """One clause, and all that code can know about it."""

    clause: str
    words: str
    """The clause without its project and its fields."""
    job: Job
    project: Project
    focus: Focus
    paths: list[str] = field(default_factory=list)
    """Those that it names."""
    warning: str = ""
    asked_before: str = ""
    """What "change that to 80" is about."""

    @classmethod
    def of(
        cls, clause: str, words: str, job: Job, project: Project, focus: Focus, is_named: bool
    ) -> "Scene":
        job = job.model_copy(update=swap_in(words) if job.kind in (Kind.CHANGE, Kind.FIX) else {})
        if job.kind is Kind.COMMIT:
            job.message = committing.message_in(words, job.message)
        own = {
            Kind.COMMIT: [job.message],
            Kind.FIND: [job.pattern],
            Kind.CHANGE: [job.old, job.new],
        }
        for said in filter(None, own.get(job.kind, ())):
            words = re.sub(rf"(?<![\w./-]){re.escape(said)}(?![\w/-]|\.\w)", "", words, count=1)
        scope = project.folder if is_named else ""
        pronouns = focus if job.kind is Kind.RUN else Focus(project=project.folder)
        phrase = phrase_of(words, project.labels, pronouns, scope)
        paths = [path for path in phrase.paths() if path != project.folder]
        # "Upper/lower" is no path, unless there is such a folder.
        tops = {part for label in project.labels for part in label.split("/")}
        paths = [p for p in paths if "." in p or p.endswith("/") or p.partition("/")[0] in tops]
        place = paths[0] if paths else project.folder
        folder = project_of(project.workspace, place)
        if folder is None:  # A plain folder serves as one.
            folder = place[: place.rfind("/") + 1]
        elif folder:
            focus.project = folder
        if not all(path.startswith(folder) for path in paths):
            folder = ""
        paths = [path for path in paths if path != folder]
        paths += [place] * (not paths and place != folder)
        return cls(
            clause, words, job, Project(project.workspace, folder, project.labels), focus, paths
        )

    def steps(self) -> list[Step] | None:
        """None leaves the clause to the model."""
        doers: dict[Kind, Callable[[], list[Step] | None]] = {
            Kind.TEST: lambda: [self._tests()],
            Kind.RUN: lambda: [call] if (call := self._program()) else None,
            Kind.AGAIN: self._again,
            Kind.WHY: self._diagnosis,
            Kind.FIX: self._diagnosis,
            Kind.CHANGE: self._change,
            Kind.FIND: self._find,
            Kind.ERRORS: self._errors,
            Kind.ASK: self._ask,
            Kind.SHOW: self._show,
            Kind.STATUS: lambda: self._git("status"),
            Kind.DIFF: lambda: self._git(f"diff HEAD{self._only} && git status --short --branch"),
            Kind.LOG: self._log,
            Kind.COMMIT: self._commit,
        }
        try:
            return doers.get(self.job.kind, list)() or self._of_a_document()
        except _WhichProjectError as question:
            self.focus.asked = self.clause
            return [Say(text=str(question), ok=False)]

    @property
    def _files(self) -> list[str]:
        return [path for path in self.paths if not path.endswith("/")]

    @cached_property
    def _texts(self) -> dict[str, str]:
        found, inside = looking.texts(self.project, self.clause), tuple(self.paths) or ""
        return {path: text for path, text in found.items() if path.startswith(inside)}

    @property
    def _in_hand(self) -> list[str]:
        return [self.focus.file] * (self.focus.file in self.project.files)

    def _shared(self, path: str) -> int:
        text = looking.spaced(f"{self.project.within(path)} {self._texts.get(path, '')}")
        return sum(word in text for word in looking.topics(self.project, self.words))

    def _likeliest(self) -> str | None:
        """The file that is named, else called so, else in hand and apt, else most apt."""
        is_of_it = self._in_hand and says("asks_of_it", self.clause)
        apt = [] if is_of_it else looking.ranked(self.project, self._texts, self.words)
        if _OF_THE_CODE.search(self.words):
            apt = [path for path in apt if self.project.runner(path)] or apt
        called = [p for p in looking.by_name(self.project, self.words)[:1] if p in apt[:2]]
        code = max(map(self._shared, filter(self.project.runner, apt[:2])), default=0)
        called = [p for p in called if not self.project.runner(p) and self._shared(p) >= code]
        apt.sort(key=lambda path: self._shared(path) < code)
        is_new = self.project.name.lower() in self.clause.lower()
        held = [path for path in self._in_hand if path in apt[:2] or not apt]
        if held and (is_new or (apt and self._shared(held[0]) < self._shared(apt[0]))):
            held = []
        return next(iter(self._files or called or held or apt), None)

    def _settle_on(self, fits: Callable[[Project], object]) -> None:
        """With no project in hand, the only one that fits."""
        here = self.project
        if here.folder or project_of(here.workspace, "") is not None:
            return
        every = (Project(here.workspace, each, here.labels) for each in projects_in(here.labels))
        found = list(filter(fits, every))
        if found[1:]:
            raise _WhichProjectError(f"Which project? I see {listed([p.name for p in found[:9]])}.")
        if found:
            self.project, self.focus.project = found[0], found[0].folder

    # Running

    def _tests(self) -> RunCommand:
        self._settle_on(Project.tests)
        if not (line := self.project.tests(self._files)):
            raise PocketdeskError(
                f"I find no tests in {self.project.name}. Give me the command, as in: run make ci"
            )
        return self.project.command(line)

    def _program(self) -> RunCommand | None:
        if not self._files:
            self._settle_on(lambda project: project.program(self.words))
            line = self.project.program(self.words)
        elif line := self.project.runner(path := self._files[0]):
            self.project.workspace.existing(path)
            more = _ARGUMENTS.match(self.words.partition(path.rpartition("/")[2])[2].rstrip("?."))
            for word in re.findall(rf"{QUOTED}|\S+", more[1]) if more else ():
                is_the_runner = word.lower() in line.partition(" ")[0] and word.isalpha()
                line += (
                    "" if is_the_runner else f" {shlex.quote(self.project.within(unquoted(word)))}"
                )
        return self.project.command(line) if line else None

    def _again(self) -> list[Step]:
        """After a fix, "try it now" means what had failed."""
        failed = None if self.focus.failure else self.focus.failed
        return [failed or Recall(what="command")]

    def _suspect(self) -> RunCommand | None:
        """The command whose failure is meant: a named script, else the last to fail, else tests."""
        here, failed, of_tests = (
            self.project,
            self.focus.failed,
            "test" in looking.terms(self.words),
        )
        if failed and failed.folder != here.command("true").folder:
            failed = None
        if self._files:
            line = None if here.is_tested(self._files[0]) else here.runner(self._files[0])
        else:
            points_back = failed and re.search(r"(?i)\b(?:it|that|this|there)\b", self.words)
            line = None if of_tests or points_back else here.program(self.words, untested=True)
        if failed and (
            failed.command.startswith(line) if line else "test" in failed.command or not of_tests
        ):
            return failed
        if not line:
            self._settle_on(Project.tests)
            return self._tests() if of_tests or self.project.tests() else None
        if self.job.kind is Kind.FIX and project_of(here.workspace, here.folder) is None:
            return None
        self.warning = "I would run this to see how it fails."
        return here.command(line)

    def _diagnosis(self) -> list[Step] | None:
        fix, is_code = self.job.kind is Kind.FIX, all(map(self.project.runner, self._files))
        if not (command := self._suspect() if is_code else None):
            return self._change() if fix else self._ask()
        name, home = looking.function_named(self._texts, " ".join(_IDENTIFIER.findall(self.words)))
        step = Diagnose(fix=fix, command=command, path="".join(self._files[:1]) or home, name=name)
        return [step] if command == self.focus.failed and self.focus.failure else [command, step]

    # Reading and changing

    def _show(self) -> list[Step] | None:
        found = self._files or looking.by_name(self.project, self.words)[:1] or self._in_hand
        return [ReadFile(path=path) for path in found]

    def _ask(self) -> list[Step] | None:
        if self._files[1:]:
            return None
        found = looking.setting(self._texts, self.words) if says("a_value", self.words) else None
        if found and found.shared > 1:
            self.focus.setting = found.line["key"]
            return [SearchFiles(text=found.line["key"], path=found.path)]
        if not (path := self._likeliest()):
            guides = [p for p in self._texts if self.project.within(p).lower()[:6] == "readme"]
            if guides and not says("overview", self.words):
                nothing = f"I found nothing on that in {self.project.name}. Name the file to read."
                return [Say(text=nothing, ok=False)]
            return with_reading(Explain(path=guides[0])) if guides else None
        if self.project.runner(path) and self._texts.get(path):
            files = {p: lines_of(t) for p, t in looking.texts(self.project, path).items()}
            wanted = looking.topics(self.project, self.words)

            def fit(code: str) -> int:
                return sum(word in looking.spaced(code) for word in wanted)

            if pieces := source.about(files, path, fit, STUDY_CHARACTERS):
                paths = dict.fromkeys(piece.path for piece in pieces)
                return [*(ReadFile(path=each) for each in paths), Study(pieces=pieces)]
        return with_reading(Explain(path=path))

    def _of_a_document(self) -> list[Step] | None:
        """A question that is no known job, in the words of a document."""
        if not is_question(self.clause) or says("of_the_files", self.words):
            return None
        path = self._likeliest() or ""
        is_apt = path.endswith((".md", ".txt")) and self._shared(path) > (path not in self._in_hand)
        return with_reading(Explain(path=path)) if is_apt else None

    def _find(self) -> list[Step] | None:
        text = re.sub(r"(?i)^(?:the|my|our)\b ?", "", self.job.pattern)[:200]
        if not text:  # Unmarked, it is what is left without the words of asking.
            left = (word.strip("?,") for word in self.words.split())
            rest = _ASKING | looking.terms(" ".join([self.project.folder, *self.paths]))
            text = " ".join(word for word in left if looking.terms(word) - rest)[:200]
        if len(names := _IDENTIFIER.findall(text)) == 1 and not self.job.pattern:
            text = names[0]
        if _TROUBLE.fullmatch(text) and (self._files or "log" in looking.terms(self.words)):
            return self._errors()
        if text and not looking.spellings(self._texts, text):
            text = _ITS_SORT.sub("", text).strip() or text
        spelt = looking.spellings(self._texts, text) if text else []
        if not spelt and (not text or _WANTS_AN_ANSWER.search(self.words)):
            is_where = "where" in self.words.lower()
            found = looking.setting(self._texts, f"{self.words} {text}") if is_where else None
            if not found and (answer := self._ask()):
                return answer
            spelt = [found.line["key"]] if found else []
        is_here = spelt or self.project.name.lower() in self.clause.lower()
        where = self.paths or [self.project.folder if is_here else ""]
        if not (text or spelt):
            return None
        if (held := looking.setting(self._texts, " ".join(spelt))) and held.is_sure:
            self.focus.setting = held.line["key"]
        also = [each for each in spelt[:5] if each.lower() != text.lower()]
        return [SearchFiles(text=text or also[0], also=also, path=each or ".") for each in where]

    def _errors(self) -> list[Step]:
        logs = [path for path in self._texts if re.search(r"\.log$|(?:^|/)logs?[/.]", path)]
        named = looking.ranked(self.project, dict.fromkeys(logs, ""), self.words.replace("log", ""))
        if not (paths := self._files or named[:1] or logs or self._in_hand):
            raise PocketdeskError(f"I find no log in {self.project.name}. Name the file.")
        first, *also = ERROR_WORDS + ("warn",) * ("warn" in self.clause.lower())
        return [SearchFiles(text=first, also=also, path=path) for path in paths]

    def _names_a_place(self, words: str) -> bool:
        """Whether they say where a change goes, and are no part of its new text."""
        names = [self.project.folder, *(path.rpartition("/")[2] for path in self.project.files)]
        said = looking.terms(words) - looking.terms("file repo project folder s")
        return bool(said) and said <= looking.terms(" ".join(names))

    def _is_a_swap(self, old: str, new: str) -> bool:
        """ "Slugify should be lower case" describes a function, and does not rename it."""
        if not (old and new) or f"the {old} " in self.clause:
            return False
        if "should" in self.clause and looking.function_named(self._texts, old)[0] == old:
            return SequenceMatcher(None, old, new).ratio() > 0.7
        if swap_in(self.clause).get("old") == old:
            return True
        both = re.escape(old), re.escape(new)
        between = re.findall("(?={0}(.+?){1}|{1}(.+?){0})".format(*both), self.clause[:600])
        return any(says("joins_old_to_new", "".join(each)) for each in between)

    def _change(self) -> list[Step] | None:
        old, new, files = self.job.old, self.job.new, self._texts
        if new and (place := _A_PLACE.search(new)) and self._names_a_place(place[1]):
            new = new[: place.start()]
        for name in [] if self._files else looking.by_name(self.project, self.words)[:1]:
            files = {name: files[name]} if old and old in files.get(name, "") else files
        number = "0" if says("by_so_much", self.clause) else new
        about = f"{self.words} {old} {self.asked_before}"
        found = looking.setting(files, about, number) if number else None
        if found and number != new:
            old = ""
        value = editing.reckoned(found, self.clause, new) if found else ""
        if found and (after := editing.with_value(found, old, value)):
            self.focus.asked = self.focus.setting = found.line["key"]
            if not found.is_sure:
                self.warning = f"I took {found.line['key']} to be what you mean."
            edit = editing.as_edit(found.path, files[found.path], after)
            return [edit, Say(text=self.warning)] if self.warning else [edit]
        whole = re.compile(rf"(?i)(?<!\w){re.escape(old)}(?!\w)")
        holders = [path for path, text in files.items() if whole.search(text)]
        if new == number and holders and self._is_a_swap(old, new):
            if not (self._files or _ALL.search(self.words)):
                holders = [path for path in self._in_hand if path in holders] or holders
                if holders[1:]:
                    raise PocketdeskError(
                        f"“{excerpt(old)}” is in {listed(holders[:9])}. Say which."
                    )
            unit = new[len(new.partition(" ")[0]) :]  # "From 85 to 95 euros"
            olds = {path: old + unit * (old + unit in files[path]) for path in holders}
            return [EditFile(path=path, replace=[(olds[path], new)]) for path in holders]
        if home := looking.function_named(files, " ".join(_IDENTIFIER.findall(self.clause)))[1]:
            return with_reading(Revise(path=home))
        if (path := self._likeliest()) and path not in self._files + self._in_hand:
            shared = looking.terms(self.words) & looking.terms(self._texts.get(path, ""))
            is_called = path in looking.by_name(self.project, self.words)
            if not (is_called or (len(shared) > 1 and self.project.runner(path))):
                raise PocketdeskError(f"Is that in {path}? Say it again with the file's name.")
            self.warning = f"I took {path} to be the file that you mean."
        return with_reading(Revise(path=path)) if path else None

    # Git

    def _git(self, line: str) -> list[Step]:
        self._settle_on(lambda project: project.has(".git"))
        if project_of(self.project.workspace, self.project.folder, [".git"]) is None:
            raise PocketdeskError(f"There is no git repository in {self.project.name}.")
        return [self.project.command(f"git {line}")]

    @property
    def _only(self) -> str:
        paths = " ".join(argument(self.project.within(path)) for path in self.paths)
        return paths and f" -- {paths}"

    def _log(self) -> list[Step]:
        number = re.search(r"\b\d{1,3}\b", self.words)
        count = number[0] if number else 1 if re.search(r"last commit\b", self.words) else 10
        how = "--date=short --format='%h %ad %an: %s'" + " --stat" * (count == 1)
        return self._git(f"log -n {count} {how}{self._only}")

    def _commit(self) -> list[Step]:
        self._git("")
        wish = Commit(
            project=self.project.folder,
            words=self.words,
            paths=self.paths,
            message=self.job.message,
            after_a_look=self.asked_before.startswith("git status"),
        )
        return committing.steps(self.project, wish, self.focus)
