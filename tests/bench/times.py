"""How many time expressions resolve to the expected moment, alone and inside a reminder.

python -m tests.bench.times CASES.jsonl

Each line of the file has `text`, and `reference` and `expected` as local times.
"""

import json
import statistics
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from bot.language.times.answers import Question
from bot.language.times.resolve import resolve
from bot.skills.reminders.requests import Remind
from tests.support.understanding import requests

SUBJECT = "take the 2 pizzas out"
FORMS = {
    "time first": f"remind me {{}} to {SUBJECT}",
    "time last": f"remind me to {SUBJECT} {{}}",
    "time before the request": f"{{}} remind me to {SUBJECT}",
}


def verdict(sentence, case):
    now = datetime.fromisoformat(case["reference"]).replace(tzinfo=UTC)
    request, *others = requests(sentence, today=now.date()) or [None]
    if others or not isinstance(request, Remind) or not request.when:
        return "asked", "When?"
    due = resolve(request.when[0], now, ZoneInfo("UTC"))
    if isinstance(due, Question):
        return "asked", due.text
    found = due.at.replace(tzinfo=None).isoformat()
    right = found == case["expected"] and request.about == SUBJECT
    return "right" if right else "wrong", f"{found} {request.about!r}"


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path):
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    milliseconds = []
    for name, form in FORMS.items():
        counts = Counter()
        for case in cases:
            started = time.perf_counter()
            result, detail = verdict(form.format(case["text"]), case)
            milliseconds.append((time.perf_counter() - started) * 1000)
            counts[result] += 1
            if result != "right":
                print(f"  {result}: {case['text']!r} -> {detail} (expected {case['expected']})")
        print(
            f"{name}: {counts['right']} of {len(cases)} right, "
            f"{counts['asked']} asked, {counts['wrong']} wrong"
        )
    print(
        f"median {statistics.median(milliseconds):.1f} ms; "
        f"the first, which compiles the grammar, {milliseconds[0]:.0f} ms"
    )


if __name__ == "__main__":
    main()
