from bot.pages.edit.corrections import in_sequence
from bot.pages.edit.editor import Editor
from tests.support.understanding import edits


class WordEditor(Editor):
    """The editor behind the reader, for a test that needs no conversation."""

    async def edit(self, html, said, **more):
        return await super().edit(html, in_sequence(edits(said)), **more)
