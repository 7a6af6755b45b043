"""`pocketdesk journal`: how turns were handled."""

import asyncio
import json
from datetime import UTC, datetime
from typing import Any

import click

from bot.core.message import Message
from bot.core.reply import excerpt
from bot.core.settings import load_settings
from storage import journal as stored
from storage.database import open_database

_FLAGS = ("background", "correction", "draft_open", "blanked")


def _turn(entry: stored.Entry) -> dict[str, Any]:
    message = Message.from_json(entry.message)
    said = f"/{message.command} {message.text}" if message.command else message.text
    pressed = message.signal or message.button
    flags = {name: bool(vars(entry)[name]) for name in _FLAGS}
    at = datetime.fromtimestamp(entry.at, UTC).isoformat(timespec="seconds")
    return vars(entry) | flags | {"at": at, "message": f"[{pressed}]" if pressed else said.strip()}


async def _snapshot(last: int) -> dict[str, Any]:
    async with open_database(load_settings().database) as database, database.session() as db:
        totals, entries = await stored.totals(db), await stored.latest(db, last)
    share = round(totals["without_model"] / totals["turns"], 3) if totals["turns"] else None
    return {"totals": totals | {"share_without_model": share}, "turns": list(map(_turn, entries))}


def _print(snapshot: dict[str, Any]) -> None:
    totals = snapshot["totals"]
    if not totals["turns"]:
        click.echo("No turns yet.")
        return
    row = "{:<11} {:<12} {:<10} {:<7} {:>5} {:>11} {:>7}  {}"
    header = ("When", "Route", "By", "Status", "Calls", "Tokens (est)", "Seconds", "Message")
    click.secho(row.format(*header), bold=True)
    for turn in snapshot["turns"]:
        click.echo(
            row.format(
                f"{datetime.fromisoformat(turn['at']).astimezone():%m-%d %H:%M}",
                turn["route"] or "-",
                turn["decided_by"],
                turn["status"],
                turn["inferences"],
                f"{turn['prompt_tokens']} ({turn['estimated_tokens']})",
                f"{turn['total_ms'] / 1000:.2f}",
                "".join(filter(str.isprintable, excerpt(turn["message"], 40))),
            )
        )
    click.echo(
        "\nTurns: {turns}\n"
        "Answered without the model: {without_model} ({share_without_model:.0%})\n"
        "Failures: {failures}\n"
        "Corrections: {corrections}\n"
        "Actions while a draft was open: {actions_with_draft_open}\n"
        "Tokens: {prompt_tokens:,} read, {answer_tokens:,} written".format(**totals)
    )


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--last", type=click.IntRange(0, 10**9), help="Turns to list: 30, or all as JSON.")
def journal(as_json: bool, last: int | None) -> None:
    """Show the latest turns, and totals over all of them."""
    snapshot = asyncio.run(_snapshot(last if last is not None else -1 if as_json else 30))
    if as_json:
        click.echo(json.dumps(snapshot, indent=2))
    else:
        _print(snapshot)
