import pytest

from tests.support.projects import approving


@pytest.fixture
def ask(ann):
    async def approved(request):
        cards, messages = await approving(ann, request)
        approved.commands = [c.marked("pre")[0] for c in cards if "Run this command" in c.text]
        approved.cards = "\n".join(card.text for card in cards)
        return "\n".join(message.text for message in messages)

    return approved
