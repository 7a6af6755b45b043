import pytest

from tests.support.mcp import Standin


@pytest.fixture
def standin(tmp_path):
    return Standin(tmp_path)
