"""Every catalog is whole and fits the source, and every gettext call can work."""

import ast
import re
from collections import Counter
from gettext import c2py
from itertools import pairwise
from string import Formatter

import pytest
from babel.messages import Catalog

from bot.core.translation import CATALOG, LANGUAGES
from bot.language import catalogs
from bot.language.catalogs import SOURCE, calls_in, forms_of, message_of
from bot.skills.catalog import SKILLS

LONGEST_COMMAND_DESCRIPTION = 256
DESCRIPTIONS = {command.description for skill in SKILLS for command in skill.commands}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def placeholders(*texts):
    try:
        parts = [part for text in texts for part in Formatter().parse(text)]
    except ValueError:
        return {"a stray brace"}
    return {name + (spec or "") + (how or "") for _, name, spec, how in parts if name is not None}


def commands(text):
    return set(re.findall(r"(?<![^\s(“\"«„‘'])/[^\W\d]\w*", text))


def faults_of_catalog(catalog, template):
    form_for = c2py(catalog.plural_expr)
    numbers_covered = Counter(map(form_for, range(1000)))
    for entry in catalog:
        if entry.id and template.get(entry.id, entry.context) is None:
            yield f"stale: {entry.id!r}"
    for source in (each for each in template if each.id):
        entry, english = catalog.get(source.id, source.context), forms_of(source.id)
        if entry is None or tuple(forms_of(entry.id)) != tuple(english):
            yield f"missing: {source.id!r}"
            continue
        forms = forms_of(entry.string)
        if len(forms) != (catalog.num_plurals if source.pluralizable else 1):
            yield f"wrong number of forms: {source.id!r}"
        elif entry.fuzzy or not all(form.strip() for form in forms):
            yield f"empty or fuzzy: {source.id!r}"
        else:
            for index, form in enumerate(forms):
                model = english[0] if (index, numbers_covered[index]) == (form_for(1), 1) else None
                model = model or english[-1]
                counts = {"n"} if source.pluralizable else set()
                needed = placeholders(model) - (counts if numbers_covered[index] == 1 else set())
                if not needed <= placeholders(form) <= placeholders(*english) | counts:
                    yield f"placeholders differ: {source.id!r} and {form!r}"
                if commands(form) != commands(model):
                    yield f"commands differ: {source.id!r} and {form!r}"
                if source.id in DESCRIPTIONS and len(form) > LONGEST_COMMAND_DESCRIPTION:
                    yield f"too long for the menu: {form!r}"


def faults_of_calls(text):
    tree = ast.parse(text)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    calls = calls_in(tree)
    constants = {
        target.id: message_of(name, call)
        for name, call in calls
        if name == "N_" and isinstance(parents[call], ast.Assign)
        for target in parents[call].targets
        if isinstance(target, ast.Name)
    }
    for name, call in calls:
        line = [call]
        while line[-1] in parents:
            line.append(parents[line[-1]])
        if fault := fault_of_call(name, line, constants, "filled" in text or ".format(" in text):
            yield f"{call.lineno}: {fault}"


def fault_of_call(name, line, constants, may_fill_later):
    """`line` is the call, then all that it stands in."""
    call, message = line[0], message_of(name, line[0])
    if any(
        isinstance(each, ast.JoinedStr | ast.BinOp) for each in call.args[: 1 + ("get" in name)]
    ):
        return "the text is not a plain literal"
    if name == "N_":
        return None if message else "the text is not a plain literal"
    steps = list(pairwise(line))
    scopes = [
        outer
        for inner, outer in steps
        if isinstance(outer, FUNCTIONS)
        and (inner is outer.body or (isinstance(outer.body, list) and inner in outer.body))
    ]
    if not scopes:
        return "runs at import time"
    if name == "_" and any(map(binds_underscore, scopes)):
        return "_ is also a variable here"
    if name == "_":
        message = message or constants.get(getattr(call.args[0], "id", None))
    given = {each.arg for each in call.keywords}
    if message is None or None in given:
        return None
    needed = placeholders(*forms_of(message.id)) - ({"n"} if name == "ngettext" else set())
    if name == "_" and not given:
        for inner, outer in steps:
            if getattr(getattr(outer, "func", None), "id", "") == "filled" and inner in outer.args:
                given = {each.arg for each in outer.keywords}
                return (
                    None if needed <= given or None in given else f"no value for {needed - given}"
                )
        if may_fill_later:
            return None
    return None if needed == given else f"has {sorted(given)} for {sorted(needed)}"


def binds_underscore(node):
    """A comprehension's or an inner function's own variable hides nothing outside it."""
    if isinstance(node, ast.Name | ast.arg):
        is_bound = isinstance(getattr(node, "ctx", ast.Store()), ast.Store)
        return is_bound and getattr(node, "id", getattr(node, "arg", "")) == "_"
    is_comprehension = hasattr(node, "generators")
    if is_comprehension and not calls_in(node):
        return False
    children = (each for each in ast.iter_child_nodes(node) if not isinstance(each, FUNCTIONS))
    return any(map(binds_underscore, children))


@pytest.fixture(scope="module")
def template():
    return catalogs.extracted()


def test_every_catalog_is_whole_and_fits_the_source(template):
    faults = [
        f"{path.parent.name}: {fault}"
        for path in sorted(LANGUAGES.glob(f"*/{CATALOG}"))
        for fault in faults_of_catalog(catalogs.read(path), template)
    ]
    assert not faults, f"{len(faults)} faults; see scripts/catalogs\n" + "\n".join(faults[:60])


def test_every_call_in_the_source_can_work():
    faults = [
        f"{path.relative_to(SOURCE)}:{fault}"
        for path in sorted(SOURCE.rglob("*.py"))
        if "core.translation import" in (text := path.read_text("utf-8"))
        for fault in faults_of_calls(text)
    ]
    assert not faults, "\n".join(faults)


def test_every_command_description_is_marked(template):
    assert [each for each in DESCRIPTIONS if each not in template] == []


ITEMS = ("One item", "{n} items")


@pytest.mark.parametrize(
    ("code", "source", "translation", "fault"),
    [
        ("es", "Hi {name}", "Hola {name}", None),
        ("es", "Hi {name}", None, "missing"),
        ("es", None, "Hola", "stale"),
        ("es", "Hi", "", "empty or fuzzy"),
        ("es", "Hi {name}", "Hola {nombre}", "placeholders differ"),
        ("es", "Hi {name}", "Hola {name} {", "placeholders differ"),
        ("es", "See /help.", "Mira /ayuda.", "commands differ"),
        ("es", "Say hello", "hola " * 60, "too long for the menu"),
        ("es", ITEMS, ("Una cosa", "{n} cosas"), None),
        ("es", ITEMS, ("{n} cosa", "Cosas"), "placeholders differ"),
        ("fr", ITEMS, ("Une chose", "{n} choses"), "placeholders differ"),
        ("ru", ITEMS, ("Вещь", "{n} вещи", "{n} вещей"), "placeholders differ"),
        ("ru", ITEMS, ("{n} вещь", "{n} вещи"), "wrong number of forms"),
    ],
)
def test_a_fault_in_a_catalog_is_found(code, source, translation, fault, tmp_path):
    template, path = Catalog(), tmp_path / code / CATALOG
    catalogs.update(path, template)
    catalog = catalogs.read(path)
    if source:
        template.add(source)
    if translation is not None:
        catalog.add(source or "Gone", translation)
    found = [each.partition(":")[0] for each in faults_of_catalog(catalog, template)]
    assert found == [fault] * bool(fault)


@pytest.mark.parametrize(
    ("source", "is_sound"),
    [
        ('def f(): _("Hi {name}", name=1)', True),
        ('def f(): filled(_("Hi {name}"), name=1)', True),
        ('def f(): ngettext("One {thing}", "{n} {thing}", 2, thing=1)', True),
        ('def f(): _("Hi {name}")', False),
        ('def f(): _("Hi {name}", who=1)', False),
        ('def f(): filled(_("Hi {name}"), who=1)', False),
        ('HI = N_("Hi {name}")\ndef f(): _(HI, who=1)', False),
        ('def f(name): _(f"Hi {name}")', False),
        ('HI = _("Hi")', False),
        ('def f(text=_("Hi")): pass', False),
        ('def f(): a, _ = 1, 2; _("Hi")', False),
    ],
)
def test_a_fault_in_a_call_is_found(source, is_sound):
    assert (not list(faults_of_calls(source))) is is_sound


def test_an_update_keeps_translations_and_drops_what_is_gone(tmp_path):
    (source := tmp_path / "bot").mkdir()
    (source / "a.py").write_text(
        "def f(n):\n"
        "    # Translators: a verb,\n    # on a button.\n"
        '    return f\'{pgettext("button", "Open")}\', ngettext("{n} day", "{n} days", n), _("Old")'
    )
    (source / "b.toml").write_text(
        'translated = ["title"]\n[[deep.er]]\ntitle = ["Menu", "Prices"]\nkey = "menu"\n'
    )
    path = tmp_path / "ru" / CATALOG
    assert catalogs.update(path, catalogs.extracted(source)) == 5
    path.write_text(path.read_text().replace('"Menu"\nmsgstr ""', '"Menu"\nmsgstr "Меню"'))
    (source / "a.py").write_text((source / "a.py").read_text().replace(', _("Old")', ""))

    assert catalogs.update(path, catalogs.extracted(source)) == 3
    text = path.read_text()
    assert catalogs.read(path)["Menu"].string == "Меню"
    assert '#. Translators: a verb, on a button.\n#: bot/a.py\nmsgctxt "button"' in text
    assert "model-made" in text
    assert "msgstr[2]" in text
    assert not re.search(r'Old|Date|"menu"|\.py:\d', text)
