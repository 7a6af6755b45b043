import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.tools.mcp.config import json_object, read_config
from bot.tools.mcp.servers import full_name

TOKEN = "12345:the-bots-own-secret-token"
ENTRY = '{"command": "env", "args": ["--port", "80", "https://a/*b*/"], "env": {"KEY": "sesame"}}'
CLEAN = f'{{"mcpServers": {{"lab": {ENTRY}}}}}'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\/*,]} \n'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('a"/,}'), inner),
    max_leaves=8,
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("POCKETDESK_ENV_FILE", str(tmp_path / ".env"))
    (tmp_path / ".env").write_text(f"TELEGRAM_BOT_TOKEN={TOKEN}\nSAVED=sesame\n")
    (tmp_path / "lab.env").write_text("KEY=sesame\n")

    def reading(saved, folder="."):
        path = tmp_path / folder / "mcp.json"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        return read_config(path, Settings(telegram_bot_token=TOKEN, workspace=tmp_path / "work"))

    return reading


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f'// VS Code\r\n{{"inputs": [], /* ours */ "servers": {{"lab": {ENTRY}, // last\r\n}},}}',
        f'{{"editor.tabSize": 2, "mcp": {{"servers": {{"lab": {ENTRY}}}}}}}',
        f'{{"mcpServers": {{"lab": {ENTRY}, "old": {{"disabled": true, "url": "${{GONE}}"}}}}}}',
        CLEAN.replace('"80"', "80"),
        CLEAN.replace('"env", "args": ["--port", ', '"env --port", "args": ['),
        CLEAN.replace("sesame", "${env:SAVED}"),
        CLEAN.replace("sesame", "${UNSET_HERE:-sesame}"),
        CLEAN.replace('"env": {"KEY": "sesame"}', '"envFile": "lab.env", "env": null'),
    ],
)
def test_a_file_as_people_write_it(read, saved):
    [(name, entry)] = read(saved).items()
    assert (name, entry.command, entry.env) == ("lab", "env", {"KEY": "sesame"})
    assert entry.args == ["--port", "80", "https://a/*b*/"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({}, 'either a "command" or a "url"'),
        ("uvx x", "should be a valid dictionary"),
        ({"command": "x", "args": "a b"}, "args should be a valid list"),
        ({"url": "localhost:3000"}, "http://"),
        ({"url": "http://a", "headers": {"Key": "${input:key}"}}, "${input:key} has no value"),
        ({"command": "x", "env": {"T": "${TELEGRAM_BOT_TOKEN}"}}, "Telegram token"),
        ({"command": "x", "envFile": ".env"}, "Telegram token"),
    ],
)
def test_a_bad_entry_names_its_fault_and_spares_the_others(read, entry, cause, monkeypatch):
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN", raising=False)
    found = read(json.dumps({"mcpServers": {"bad": entry, "My Lab": json.loads(ENTRY)}}))
    assert cause in found["bad"] and found["My-Lab"].command == "env"


@pytest.mark.parametrize(
    ("saved", "folder", "cause"),
    [
        ('/* a\nb */ {\n"mcpServers": {"a" 1}}', ".", "line 3"),
        (f'{{"lab": {ENTRY}}}', ".", '"mcpServers"'),
        (f'{{"mcpServers": {{"a": {ENTRY}, "a": {ENTRY}}}}}', ".", "“a” twice"),
        ("[" * 100_000, ".", "JSON"),
        (CLEAN, "work", "lies in the workspace"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_fault(read, saved, folder, cause):
    with pytest.raises(PocketdeskError, match=cause):
        read(saved, folder)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(VALUES, st.text(max_size=80))
def test_leniency_changes_no_value_and_any_name_fits_a_button(value, text):
    assert json_object(f'{{"a": {json.dumps(value)}, /* */}} // end', "It") == {"a": value}
    with suppress(PocketdeskError):
        assert isinstance(json_object(text, "It"), dict)
    name = full_name("lab", text)
    assert ":" not in name and len(f"permit:{name}:allow".encode()) <= 64
