"""When a routine is worth a message. Code checks that on what the tools gave, never a model."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, get_args

from pydantic import BaseModel

from bot.core.translation import N_, _
from bot.language.phrasing import stems, unquoted, without_closing
from bot.skills.routines.requests import PHRASES
from bot.tools.outputs import error_lines
from bot.tools.reading import ReadFile
from bot.tools.tool import Result, Tool

Test = Literal["fails", "passes", "errors", "changes", "output", "contains"]
_MOST_COMPARED = 500
_PROMISES: dict[Test, str] = {
    "fails": N_("I'll tell you only if it fails."),
    "passes": N_("I'll tell you only if it succeeds."),
    "errors": N_("I'll tell you only if it fails, or a line speaks of an error."),
    "changes": N_("I'll tell you the first result, and after that only if it changes."),
    "output": N_("I'll tell you only if it finds or prints anything."),
    "contains": N_("I'll tell you only if a line contains “{word}”."),
}


class Condition(BaseModel):
    test: Test
    word: str = ""
    only_new: bool = False

    @property
    def promise(self) -> str:
        again = " " + _("Lines that the last run found don't count.")
        return _(_PROMISES[self.test], word=self.word) + again * self.only_new

    @property
    def expects_failure(self) -> bool:
        return self.test in ("fails", "passes", "errors")

    def check(self, result: Result, seen: str | None) -> tuple[bool, str, str | None]:
        """Whether it holds, the text that shows so, and `seen` for the next run."""
        if self.test == "changes":
            now = _digest(result.output)
            return now != seen, result.output, now
        if self.test in ("fails", "passes"):
            return result.ok == (self.test == "passes"), result.output, None
        lines = [line for line in result.output.split("\n") if self._counts(line)]
        if self.only_new:
            digests = _digests(lines)[-_MOST_COMPARED:]
            old, seen = set((seen or "").split()), " ".join(digests)
            latest = zip(lines[-_MOST_COMPARED:], digests, strict=True)
            lines = [line for line, digest in latest if digest not in old]
        return bool(lines) or not result.ok, "\n".join(lines) if result.ok else result.output, seen

    def _counts(self, line: str) -> bool:
        if self.test == "errors":
            return bool(error_lines(line) and error_lines(PHRASES.without("none_counted", line)))
        return bool(line.strip()) and self.word.casefold() in line.casefold()


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def _digests(lines: Sequence[str]) -> list[str]:
    """A line that a log repeats is new each time."""
    counts, digests = Counter[str](), []
    for line in lines:
        counts[line] += 1
        digests.append(_digest(f"{counts[line]} {line}"))
    return digests


def read_condition(words: str, request: str, calls: Sequence[Tool]) -> Condition | None:
    """None if code can't check it on the result of these calls."""
    words = without_closing(words)
    told_last = PHRASES.find("told_last", words)
    parts = PHRASES.whole("condition", words[: told_last.start() if told_last else None])
    if not (parts and calls):
        return None
    # "Commit only if the tests pass" is about what to do, not about what to tell.
    if not (told_last or parts["tells"] or all(each.is_read or each.is_web for each in calls)):
        return None
    for test in get_args(Test):
        if found := PHRASES.whole(test, parts["state"]):
            said = found.groupdict("")
            named = said.get("named", "")
            if named and not (stems(named) & stems(request) or PHRASES.find("general", named)):
                return None
            word, is_new = unquoted(said.get("word", "")).strip("`"), bool(said.get("new"))
            return _fitted(Condition(test=test, word=word, only_new=is_new), request, calls[-1])
    return None


def _fitted(condition: Condition, request: str, call: Tool) -> Condition | None:
    """A file neither fails nor passes, and its having lines is no finding."""
    if condition.test == "output" and isinstance(call, ReadFile):
        if not (wanted := PHRASES.find("looked_for", request)):
            return condition if condition.only_new else None
        test = "contains" if wanted["word"] else "errors"
        return condition.model_copy(update={"test": test, "word": wanted["word"] or ""})
    if condition.test in ("fails", "passes") and call.is_read:
        return Condition(test="errors") if condition.test == "fails" else None
    return condition
