import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pages.freeform import faults, source

PAGE = """<!DOCTYPE html>
<html>
<head><style>body { margin: 0 }</style></head>
<body>
<!-- the score -->
<div id="score">0</div>
<script>
const label = `</div>`;
if (score < 3) { alert("go") }
</script>
</body>
</html>"""


@settings(derandomize=True, deadline=None)
@given(st.integers(len("<!DOCTYPE html"), PAGE.index("</body>")), st.sampled_from([0, 12, 30]))
def test_a_page_cut_anywhere_is_noticed_and_joins_up_again(cut, repeated):
    assert source.fault_in(PAGE[:cut]) == faults.CUT_OFF
    assert source.joined(PAGE[:cut], PAGE[max(cut - repeated, 0) :]) == PAGE


def test_a_continuation_may_start_again_or_open_a_fence():
    assert source.joined(PAGE[:70], f"Here it is in full:\n```html\n{PAGE}\n```") == PAGE
    assert source.joined(PAGE[:70], f"```html\n{PAGE[70:]}\n```\nDone!") == PAGE


def test_separate_files_are_moved_inside():
    page = source.page_in(
        "index.html:\n```html\n<html><head><link rel='stylesheet' href='a.css'></head>"
        "<body><script src='a.js'></script></body></html>\n```\n"
        "```css\np { color: red }\n```\n```javascript\ngo()\n```\nThat is all."
    )
    assert page == (
        "<html><head><style>\np { color: red }\n</style>\n</head>"
        "<body><script>\ngo()\n</script>\n</body></html>"
    )


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("<h1>Hi</h1><script>// game logic goes here\n</script>", "a comment stands"),
        ("<h1>Hi</h1><!-- other sections unchanged -->", "a comment stands"),
        ("<script src='https://cdn.example/lib.js'></script>", "isn't in the file"),
        ("", "empty"),
    ],
)
def test_a_lazy_page_is_incomplete(body, fault):
    assert fault in source.fault_in(f"<html><title>App</title><body>{body}</body></html>")


def test_a_whole_page_has_no_fault_and_the_model_sees_it_as_it_wrote_it():
    assert source.fault_in(PAGE) == ""
    assert source.as_written(source.for_phones(PAGE)) == PAGE
