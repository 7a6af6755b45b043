"""All that people have stored, as plain data."""

import base64
import json
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from storage.database import Session
from storage.drafts import Page

Plain = dict[str, Any]

_CHOSEN = "(:chat IS NULL OR chat_id = :chat)"


async def everything(db: Session, chat_id: int | None = None) -> dict[str, list[Plain]]:
    """One chat's data, or with no chat, everybody's. Times are ISO 8601 in UTC."""

    async def rows(sql: str) -> list[Plain]:
        return [_with_readable_times(dict(row)) for row in await db.all(sql, {"chat": chat_id})]

    notes = await rows(
        f"""SELECT chat_id, number, text, created_at FROM notes
            WHERE {_CHOSEN} AND deleted_at IS NULL ORDER BY id"""
    )
    todos = await rows(
        f"""SELECT chat_id, name AS list, text, created_at, done_at
            FROM todos JOIN todo_lists ON todo_lists.id = list_id
            WHERE {_CHOSEN} AND deleted_at IS NULL ORDER BY todos.id"""
    )
    reminders = await rows(
        f"""SELECT id, chat_id, topic_id, user_id, text, state, due_at, zone, repeat, created_at,
                   sort, paused_at, plan,
                   (SELECT json_group_array(json_object('terms', json(terms), 'state', state))
                    FROM grants WHERE routine_id = reminders.id) AS grants
            FROM reminders WHERE {_CHOSEN} AND state != 'cancelled' ORDER BY id"""
    )
    drafts = await rows(
        f"SELECT id, chat_id, title, version, updated_at FROM drafts WHERE {_CHOSEN} ORDER BY id"
    )
    versions = await rows(
        f"""SELECT draft_id, number, summary, author, created_at, content, encoding, path,
                   (SELECT json_group_object(path, digest) FROM draft_files AS file
                    WHERE file.draft_id = id AND file.number = draft_versions.number) AS others
            FROM draft_versions JOIN drafts ON drafts.id = draft_id
            WHERE {_CHOSEN} ORDER BY draft_id, number"""
    )
    contents = await rows(
        f"""SELECT draft_id, digest, content FROM draft_contents
            JOIN drafts ON drafts.id = draft_id WHERE {_CHOSEN}"""
    )
    history = await rows(
        f"""SELECT chat_id, topic_id, at, asked, answer FROM history
            WHERE {_CHOSEN} ORDER BY chat_id, topic_id, id"""
    )
    journal = await rows(
        f"""SELECT chat_id, topic_id, at, json_extract(message, '$.sender.name') AS sender,
                   json_extract(message, '$.command') AS command,
                   json_extract(message, '$.text') AS text,
                   json_extract(message, '$.quote.text') AS quoted, summary
            FROM journal WHERE {_CHOSEN} AND coalesce(text, quoted) IS NOT NULL ORDER BY id"""
    )
    languages = await rows(
        f"SELECT chat_id, fixed, written, client FROM chat_languages WHERE {_CHOSEN}"
    )
    return {
        "notes": notes,
        "todos": [todo | {"done": todo["done_at"] is not None} for todo in todos],
        "reminders": [
            each | {name: json.loads(each[name] or "null") for name in ("repeat", "plan", "grants")}
            for each in reminders
        ],
        "drafts": _with_versions(drafts, versions, contents),
        "conversations": [
            {"chat_id": chat, "topic_id": topic, "exchanges": list(exchanges)}
            for (chat, topic), exchanges in groupby(history, _take_place)
        ],
        "journal": journal,
    } | ({"languages": languages} if languages else {})


def _with_readable_times(row: Plain) -> Plain:
    return row | {
        name: datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
        for name, value in row.items()
        if (name == "at" or name.endswith("_at")) and value is not None
    }


def _take_place(exchange: Plain) -> tuple[int, int]:
    return exchange.pop("chat_id"), exchange.pop("topic_id")


def _with_versions(
    drafts: list[Plain], versions: list[Plain], contents: list[Plain]
) -> list[Plain]:
    by_id: dict[int, Plain] = {draft["id"]: draft | {"versions": []} for draft in drafts}
    for version in versions:
        version["html"] = Page(version.pop("content"), version.pop("encoding")).html
        path, others = version.pop("path"), json.loads(version.pop("others"))
        site = {"path": path, "other_files": others} if others else {}
        by_id[version.pop("draft_id")]["versions"].append(version | site)
    for each in contents:
        kept = by_id[each["draft_id"]].setdefault("files_base64", {})
        kept[each["digest"]] = base64.b64encode(each["content"]).decode()
    return list(by_id.values())
