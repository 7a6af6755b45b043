"""A question that release 14de1fc asked can still be answered."""

import shutil

import pytest

from tests.storage.releases.make import MADE_AT
from tests.storage.releases.make_questions import TARGET


@pytest.mark.parametrize(
    ("user_id", "answer", "reply"),
    [
        (2001, "the key is under the pot", "Saved as note 1:\nthe key is under the pot"),
        (2002, "gate 2", "Updated note 1:\ngate 2"),
        (2003, "feed the cat at 6pm", "18:00 (UTC)\nfeed the cat"),
        (2004, "tomorrow at 9am", "09:00 (UTC)\nwater the fern"),
        (2005, "Crumbs", "to Crumbs. The page is unchanged."),
        (2006, "yes", "Saved as note 1:\nadd milk to my shopping list"),
    ],
)
async def test_the_answer_is_taken(desk, tmp_path, user_id, answer, reply):
    (folder := tmp_path / "old").mkdir()
    shutil.copy(TARGET, folder / "pocketdesk.db")
    desk.clock.fixed = MADE_AT
    desk.api.updates.next_id += 1000  # Past the updates that it has seen.
    await desk.restart(data_dir=folder)
    assert reply in (await desk.person(user_id, "Member").say(answer)).text
