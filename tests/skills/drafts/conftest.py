import pytest


def copy(request):
    """Plausible words for whatever the composer asks."""
    ask = request["messages"][-1]["content"].splitlines()[-1]
    if "headline" in ask:
        return '"Warm from the oven"'
    if "A customer asks" in ask:
        return "Yes, and we deliver by bike."
    if ask.startswith(("List", "Describe")):
        return "1. Sourdough - Slow and tangy\n2. Croissant - All butter\n3. Rye - Dark and dense"
    return "We bake by hand every morning, long before the town wakes. Come hungry."


@pytest.fixture(autouse=True)
async def no_browser_unless_needed(request, desk, ollama, tmp_path):
    """Most of these conversations are about words and bytes, and pictures only slow them."""
    ollama.default = copy
    marks = [name for mark in request.node.iter_markers("needs") for name in mark.args]
    if "chromium" not in marks:
        await desk.restart(browser=tmp_path / "no-browser")
