"""What code can tell from a command's output or a log."""

import re
from dataclasses import dataclass

from bot.core.translation import _, ngettext

ERROR_WORDS = ("error", "fatal", "critical", "exception", "traceback", "panic", "fail", "severe")
# For unittest, pytest, Node, Jest, Mocha, Cargo and Go. A count of "" is one test.
_RAN = re.compile(r"^Ran (\d+) tests? in ", re.MULTILINE)
_PASSED = re.compile(
    r"^(?:#|ℹ) pass (\d+)|^(?!\s*Test (?:Suites|Files)).*?(?<!\d)(\d+) pass(?:ed|ing)\b"
    r"|^--- PASS: ()",
    re.MULTILINE,
)
_FAILED = re.compile(
    r"^(?:#|ℹ) fail (\d+)|^(?!\s*Test (?:Suites|Files)).*?(?<!\d)(\d+) fail(?:ed|ing)\b"
    r"|^--- FAIL: ()|^(?:FAIL|ERROR): \w+ \(()",
    re.MULTILINE,
)
_SKIPPED = re.compile(r"^(?:OK|FAILED) \(.*skipped=(\d+)", re.MULTILINE)
_NONE_RAN = re.compile(r"no tests (?:ran|found)|no test (?:files|specified)", re.IGNORECASE)
_GO_PASSED = re.compile(r"^ok\s+\S+\s+(?:[\d.]+s|\(cached\))$", re.MULTILINE)
_TELLING = re.compile(
    r"(?i)error|exception|fail|panic|fatal|assert|expected|actual|\b(?:got|want|left|right)\b"
    r"|not ok|not found|no such|missing|[!=]=|^E {2}|\*\*\*|[✖✕●]"
)
_NOISE = re.compile(
    r"node:internal|\(node:|site-packages|/lib/python|node_modules|^\W*(?:duration_ms|failureType"
    r"|code|name|operator|stack|error|generatedMessage)\W*(?:[\d.]+|'\w+'|true)?,?$|^\W*$|^[#ℹ] "
    r"(?:tests|suites|pass|fail|cancelled|skipped|todo|Subtest)|^ok \d|^FAILED \(|RUST_BACKTRACE"
)
_PYTHON_FRAME = re.compile(r'\s*File ".+", line \d+')


@dataclass(frozen=True)
class Tally:
    passed: int
    failed: int

    def __str__(self) -> str:
        total = self.passed + self.failed
        if self.failed and self.passed:
            return ngettext(
                "{failed} of {n} test failed",
                "{failed} of {n} tests failed",
                total,
                failed=self.failed,
            )
        if self.failed:
            return _("the tests failed")
        if not total:
            return _("no tests ran")
        return ngettext("{n} test passed", "all {n} tests passed", total)


def tally(output: str) -> Tally | None:
    """The count that a test runner printed, if it did."""
    failed = _count(_FAILED, output)
    if _RAN.search(output):
        return Tally(max(_count(_RAN, output) - failed - _count(_SKIPPED, output), 0), failed)
    if failed or _PASSED.search(output):
        return Tally(_count(_PASSED, output), failed)
    return Tally(0, 0) if _NONE_RAN.search(output) and not _GO_PASSED.search(output) else None


def _count(pattern: re.Pattern[str], output: str) -> int:
    return sum(int(found[found.lastindex or 0] or 1) for found in pattern.finditer(output))


def error_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if any(w in line.lower() for w in ERROR_WORDS)]


def gist(output: str, size: int) -> str:
    """The first lines that say what went wrong and where, else the last ones."""
    lines = [line[:240] for line in output.split("\n") if not _NOISE.search(line[:240])]
    kept = [
        line.strip()
        for before, line in zip(["", *lines], lines, strict=False)
        if _TELLING.search(line) or _PYTHON_FRAME.match(line) or _PYTHON_FRAME.match(before)
    ]
    text = "\n".join(dict.fromkeys(kept))
    if len(text) > size:  # A traceback's cause comes last.
        text = f"{text[: size * 2 // 3].rpartition(chr(10))[0]}\n…{text[-size // 3 :]}"
    return text or output[-size:].strip()
