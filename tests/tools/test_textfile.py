import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.text import decode_text
from bot.tasks.editing import as_edit
from bot.tools.textfile import TextFile, diff, parts_of

quick = settings(derandomize=True, max_examples=300, deadline=None, database=None)
lines = st.text("ab é\n", max_size=30)


@quick
@given(st.text("aé \r\n", max_size=30), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unchanged_text_is_saved_as_the_same_bytes(text, encoding):
    file = TextFile(decode_text(text.encode(encoding)))
    assert file.encode(file.text) == text.encode(encoding)


@quick
@given(lines, st.integers(1, 9))
def test_parts_fit_and_lose_nothing(text, size):
    parts = parts_of(text, size)
    assert "".join(parts) == text and max(map(len, parts)) <= size


@quick
@given(lines.filter(bool), lines)
def test_a_revision_becomes_an_edit_with_exactly_that_result(before, after):
    assert as_edit("a.txt", before, after).changed(before) == after


def patched(before, changes):
    old, result, at = before.splitlines(), [], 0
    for line in changes.split("\n") if changes else ():
        if hunk := re.match(r"@@ -(\d+)(,0 )?", line):
            start = int(hunk[1]) - (not hunk[2])
            result, at = result + old[at:start], start
        if line[0] in " -":
            assert old[at] == line[1:]
            at += 1
        if line[0] in " +":
            result.append(line[1:])
    return "".join(f"{line}\n" for line in result + old[at:])


whole_lines = st.lists(st.sampled_from(["a\n", "b\n", "c\n"]), max_size=14).map("".join)


@quick
@given(whole_lines, whole_lines)
def test_a_diff_leads_from_the_old_text_to_the_new(before, after):
    assert patched(before, diff(before, after)) == after


def test_a_long_file_changed_all_through_has_a_diff_of_just_those_lines():
    before = "".join(f"{n} {'June' if n % 2 else 'May'}\n" for n in range(150_000))
    changes = diff(before, after := before.replace("June", "July"))
    assert patched(before, changes) == after
    assert changes.count("\n-") == 75_000
