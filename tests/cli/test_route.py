import json
import os
import subprocess
import sys
from unittest.mock import ANY

EDIT = '{"text": "make the header blue", "draft_open": true, "previous": null}'


def route(tmp_path, lines):
    """The command with no encoder to be had."""
    return subprocess.run(
        [sys.executable, "-c", "from bot.cli.main import main; main()", "route"],
        input=lines.encode(),
        capture_output=True,
        env=os.environ | {"POCKETDESK_CACHE_DIR": str(tmp_path), "HF_HUB_OFFLINE": "1"},
    )


def test_rules_still_route_when_the_encoder_cannot_be_fetched(tmp_path):
    done = route(tmp_path, f"\ufeff{EDIT}\r\n\r\n")
    assert (done.returncode, json.loads(done.stdout)) == (
        0,
        {
            "route": "draft_edit",
            "by": "rule",
            "requests": [{"kind": "edit_page", "words": "make the header blue", "edits": ANY}],
        },
    )
    assert b"couldn't download the sentence encoder" in done.stderr


def test_a_bad_line_is_named_and_the_rest_stay_aligned(tmp_path):
    done = route(tmp_path, f'not json\n{{"text": "hi", "previous": "nonsense"}}\n{EDIT}\n')
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert first["error"].startswith("line 1: Invalid JSON")
    assert second["error"].startswith("line 2: previous")
    assert (third["route"], done.returncode) == ("draft_edit", 1)


def test_requests_come_with_their_fields(tmp_path):
    texts = ["add jam to my shopping list", "timer for 8 minutes", "14.50*2+5*2"]
    done = route(tmp_path, "".join(json.dumps({"text": text}) + "\n" for text in texts))
    items, timer, sum_ = map(json.loads, done.stdout.splitlines())
    assert [each["route"] for each in (items, timer, sum_)] == ["todo", "reminder", "chat"]
    assert (
        items["requests"][0] | {"items": ["jam"], "list_name": "shopping"} == items["requests"][0]
    )
    assert timer["requests"][0]["length"] == {"seconds": 480}
