from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from bot.core.settings import Settings
from bot.tools.publishing.folders import Folders, Mark
from bot.tools.publishing.targets import Folder, Remote, target_of


@pytest.mark.parametrize(
    ("value", "sort", "name"),
    [
        ("/var/www/c#/", Folder, "/var/www/c#"),
        ("/srv/sites.git#pages", Remote, "/srv/sites.git#pages"),
        ("git@github.com:ann/sites.git", Remote, "git@github.com:ann/sites.git"),
        ("ssh://git@host:2222/sites", Remote, "ssh://host:2222/sites"),
        ("https://ghp_token@github.com/ann/sites", Remote, "https://github.com/ann/sites"),
        ("https://host/@team/sites", Remote, "https://host/@team/sites"),
    ],
)
def test_what_the_setting_names(value, sort, name):
    target = target_of(Settings(publish_to=value))
    assert (type(target), target.name) == (sort, name)


def test_half_an_address_is_not_taken_for_a_folder():
    with pytest.raises(ValidationError, match="as git clone takes it"):
        Settings(publish_to="github.com/ann/sites")


@settings(derandomize=True)
@given(st.text("ab19@/#:?%é", min_size=1), st.booleans())
def test_a_password_is_no_part_of_the_name(password, encoded):
    login = quote(password, safe="") if encoded else password
    assert Remote(f"https://ann:{login}@host/sites.git").name == "https://host/sites.git"


@pytest.mark.parametrize("path", ["../other/index.html", "/etc/x", "a/../../x", ".git/config"])
def test_a_mark_that_lists_a_file_outside_its_folder_is_no_mark(tmp_path, path):
    (tmp_path / "site").mkdir()
    for listed, is_ours in (("index.html", True), (path, False)):
        text = Mark(bot="b", draft="d", files={"x": ""}).model_dump_json()
        (tmp_path / "site/.pocketdesk").write_text(text.replace('"x"', f'"{listed}"'))
        assert (Folders(tmp_path).name_for("d", "site") == "site") == is_ours
