import sqlite3
from contextlib import closing

import pytest

from tests.bench.faults import fault_run, judge


def failures(run):
    return {name: found for name, found in judge(run)["failures"].items() if found}


@pytest.mark.timeout(600)
async def test_a_short_fault_run_loses_nothing(tmp_path):
    run = await fault_run(tmp_path, updates=120, kills=12, chats=25)
    assert failures(run) == {}
    outcomes = judge(run)["outcomes"]
    assert outcomes["answered"] > 0.6 * sum(outcomes.values()) > 80

    # Had anything gone wrong, the judge would have seen it.
    with closing(sqlite3.connect(run.machine.database, isolation_level=None)) as db:
        db.execute("UPDATE notes SET text = (SELECT min(text) FROM notes)")
        (note_turn,) = db.execute("SELECT id FROM journal WHERE route = 'note'").fetchone()
    commands = [r for v in run.visitors for r in v.requests if "command" in r.kind]
    for each in commands:
        each.approved = False
    (run.machine.workspace / "ran.txt").write_text(" ".join(r.name for r in commands * 2))
    planted = {
        "Working on it…": {"text": "Stop", "callback_data": "stop:1"},
        "… so I set it aside.": {"text": "Retry", "callback_data": f"retry:{note_turn}"},
    }
    chat = run.visitors[-1].person.chat
    for text, button in planted.items():
        chat.sent.append(chat.add(run.api.me, text=text, markup={"inline_keyboard": [[button]]}))
    assert failures(run).keys() >= {
        "items lost",
        "items doubled",
        "commands run twice",
        "routines run twice",
        "routines run unapproved",
        "set aside, never begun",
        "dead Stop buttons",
    }
