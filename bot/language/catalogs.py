"""Finds the messages in the source and keeps the catalogs in step. `scripts/catalogs` runs it."""

import ast
import re
import sys
import tomllib
from collections.abc import Collection, Iterator, Sequence
from gettext import c2py
from io import BytesIO
from pathlib import Path

from babel import localedata
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from bot.core.translation import CATALOG, ENGLISH, LANGUAGES, name_of

SOURCE = Path(__file__).parents[1]
CALLS = ("_", "N_", "ngettext", "pgettext")

_COMMENT = re.compile(r"^ *# (Translators:.*(?:\n *# .*)*)", re.MULTILINE)
_COMMENT_REACHES_LINES = 6
_HEADER = """\
# Pocketdesk in {name}. These translations are model-made, and corrections are welcome.
# Change a msgstr and restart the bot. Keep each {{placeholder}} and /command as it is.
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"

"""


def calls_in(tree: ast.AST) -> list[tuple[str, ast.Call]]:
    """Babel's own extractor would miss the calls inside an f-string before Python 3.12."""
    found = [
        (node.func.id, node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in CALLS
    ]
    return sorted(found, key=lambda each: (each[1].lineno, each[1].col_offset))


def message_of(name: str, call: ast.Call) -> Message | None:
    """None where the text is not written out in the call, as in `_(CONSTANT)`."""
    wanted = 2 if name in ("ngettext", "pgettext") else 1
    values = [each.value for each in call.args[:wanted] if isinstance(each, ast.Constant)]
    texts = [each for each in values if each and isinstance(each, str)]
    if len(texts) < wanted:
        return None
    if name == "ngettext":
        return Message(tuple(texts))
    return Message(texts[-1], context=texts[0] if name == "pgettext" else None)


def _in_python(text: str) -> Iterator[Message]:
    comments = {
        text.count("\n", 0, found.end()) + 1: re.sub(r"\n *#", "", found[1])
        for found in _COMMENT.finditer(text)
    }
    for name, call in calls_in(ast.parse(text)):
        if message := message_of(name, call):
            above = range(call.lineno - _COMMENT_REACHES_LINES, call.lineno)
            message.auto_comments = [comments.pop(line) for line in above if line in comments]
            yield message


def _in_toml(text: str) -> Iterator[Message]:
    """A top-level `translated` array names the keys whose values are messages."""
    data = tomllib.loads(text)
    keys = data.pop("translated", ())
    return map(Message, _strings(data, keys, is_named=False))


def _strings(value: object, keys: Collection[str], *, is_named: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _strings(each, keys, is_named=is_named or key in keys)
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, keys, is_named=is_named)
    elif is_named and value and isinstance(value, str):
        yield value


def extracted(source: Path = SOURCE) -> Catalog:
    template, readers = Catalog(), {".py": _in_python, ".toml": _in_toml}
    for path in sorted(each for each in source.rglob("*") if each.suffix in readers):
        for message in readers[path.suffix](path.read_text("utf-8")):
            message.locations = [(path.relative_to(source.parent).as_posix(), 0)]
            template[message.id] = message
    return template


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, path.parent.name, abort_invalid=True)


def _empty(code: str) -> Catalog:
    """Without the form that Spanish, French and others keep for round millions."""
    catalog = Catalog(code)
    zero, one, *others = map(c2py(catalog.plural_expr), range(1000))
    if len(set(others)) == 1 and one not in others:
        rule = "n > 1" if zero == one else "n != 1"
        catalog.mime_headers = [("Plural-Forms", f"nplurals=2; plural=({rule});")]
    return catalog


def update(path: Path, template: Catalog) -> int:
    """Keeps the translations that are still in use, and returns how many are missing."""
    code = path.parent.name
    old, new = read(path) if path.exists() else _empty(code), Catalog(code)
    missing = 0
    for message in (each.clone() for each in template if each.id):
        known = old.get(message.id, message.context)
        message.string, message.flags = (
            ("",) * old.num_plurals if message.pluralizable else "",
            set(),
        )
        if known and known.pluralizable == message.pluralizable:
            message.string, message.user_comments = known.string, known.user_comments
            is_changed = known.pluralizable and tuple(known.id) != tuple(message.id)
            message.flags = {"fuzzy"} if known.fuzzy or is_changed else set()
        missing += message.fuzzy or not all(forms_of(message.string))
        new[message.id] = message
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    write_po(body := BytesIO(), new, width=0, omit_header=True, include_lineno=False)
    header = _HEADER.format(name=name_of(code), code=code, plurals=old.plural_forms)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return missing


def forms_of(text: str | Sequence[str] | None) -> Sequence[str]:
    return [text or ""] if text is None or isinstance(text, str) else text


def main(codes: Sequence[str]) -> None:
    for code in codes:
        if code == ENGLISH or not (re.fullmatch("[a-z]{2,3}", code) and localedata.exists(code)):
            sys.exit(f"“{code}” is not the code of another language. Give one such as nl.")
    template = extracted()
    paths = [LANGUAGES / code / CATALOG for code in codes] or LANGUAGES.glob(f"*/{CATALOG}")
    for path in sorted(paths):
        missing = update(path, template)
        sys.stdout.write(f"{path.parent.name}: {len(template)} messages, {missing} to translate\n")


if __name__ == "__main__":
    main(sys.argv[1:])
