"""How well and how fast messages are routed.

python -m tests.bench.routing [--misses] [CASES.jsonl ...]

With no file it scores the two sets beside it. A JSON Lines case has `text`, `draft_open`,
`previous` and `route`; `also` lists other right routes, `not` marks a row that need only avoid
some, and `lang` one that is not English.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from bot.core.route import Route
from bot.language import tongue
from bot.routing.pull import bare_context
from bot.routing.rules import compile_all
from tests.support.understanding import reader

OWN_CASES = Path(__file__).with_name("routing_cases.txt")
FRESH_CASES = OWN_CASES.with_name("routing_fresh.txt")


def read_cases(path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in lines]
    cases = []
    for line in lines:
        if line.startswith("["):
            routes, draft, previous = line.strip("[]").split()
            route, *also = routes.split("|")
            heading = {"route": route, "also": also, "draft_open": draft == "open"}
            heading["previous"] = None if previous == "none" else previous
        elif not line.startswith("# "):
            cases.append({"text": line, **heading})
    return cases


def routed(by, cases):
    results = []
    for case in cases:
        context = bare_context(case["draft_open"], case["previous"] and Route(case["previous"]))
        started, cpu = time.perf_counter(), time.thread_time()
        with tongue.reading(by.language_of(case["text"])):
            reading = by.understand(case["text"], context)
        times = {
            "ms": (time.perf_counter() - started) * 1e3,
            "cpu": (time.thread_time() - cpu) * 1e3,
        }
        results.append({**case, **times, "got": reading.route_in(context), "by": reading.by})
    return results


def is_right(row):
    if "not" in row:
        return not row["got"].startswith("draft_") and row["got"] not in row["not"]
    return row["got"] in (row["route"], *row.get("also", ()))


def figures(rows):
    """Each figure as (count, out of)."""
    english = [row for row in rows if "lang" not in row]
    mapped = [row for row in english if "not" not in row]
    edits = [row for row in mapped if row["route"] == "draft_edit"]
    others = [row for row in mapped if row["draft_open"] and row["route"] != "draft_edit"]
    unrelated = [row for row in english if "not" in row]
    tests = {
        "routed right": (mapped, is_right),
        "draft edits found": (edits, lambda row: row["got"] == "draft_edit"),
        "others taken as edits": (others, lambda r: r["got"] == "draft_edit" and not is_right(r)),
        "unrelated taken as draft work": (unrelated, lambda row: not is_right(row)),
        "unrelated sent to chat": (unrelated, lambda row: row["got"] == "chat"),
        "asked about": (english, lambda row: row["got"] == "unsure"),
        "decided by rule": (english, lambda row: row["by"] == "rule"),
        "other languages, wrong action": (
            [row for row in rows if "lang" in row],
            lambda row: not is_right(row) and row["got"] not in ("chat", "unsure"),
        ),
    }
    return {
        name: (sum(map(test, among)), len(among)) for name, (among, test) in tests.items() if among
    }


def report(rows, rows_by_rules_alone):
    without = figures(rows_by_rules_alone)
    for name, (count, total) in figures(rows).items():
        shares = f"{count / total:8.1%}{without[name][0] / total:14.1%}"
        print(f"  {name:30}{f'{count}/{total}':>12}{shares}")
    for clock, label in (("ms", "wall"), ("cpu", "CPU")):
        cuts = statistics.quantiles([row[clock] for row in rows], n=20)
        print(f"  {label} time: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[OWN_CASES, FRESH_CASES])
    parser.add_argument("--misses", action="store_true", help="list the cases routed wrongly")
    arguments = parser.parse_args()
    tagging, rules_alone = reader(), reader(with_encoder=False)
    compile_all()
    tagging.understand("warm up", bare_context(False, None))
    for path in arguments.files:
        cases = read_cases(path)
        rows = routed(tagging, cases)
        print(f"{path.name:32}{'with the encoder':>20}{'rules alone':>14}")
        report(rows, routed(rules_alone, cases))
        for row in rows:
            if arguments.misses and not is_right(row):
                print("    {route} -> {got} by {by}, after {previous}: {text}".format(**row))


if __name__ == "__main__":
    main()
