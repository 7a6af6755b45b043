"""Telegram and downloads go through the user's proxy. The model and pages do not."""

from urllib.parse import urlsplit

import pytest

from tests.support.proxy import Proxy
from tests.support.website import Website


@pytest.fixture
async def proxy(api):
    async with Proxy({"telegram.invalid": urlsplit(api.url).port}) as running:
        yield running


@pytest.fixture
def ann(proxy, machine, api, ollama):
    ann = api.person(1, "Ann")
    machine.connect(api, ann, ollama=ollama)
    machine.env["TELEGRAM_API_URL"] = "http://telegram.invalid"
    return ann


async def sees(ann, words):
    await ann.api.until(lambda: any(words in message.text for message in ann.chat.visible), 60)


@pytest.mark.parametrize(
    ("name", "scheme"),
    [("ALL_PROXY", "socks5://"), ("all_proxy", "socks://"), ("http_proxy", "http://")],
)
async def test_telegram_goes_through_it_and_nothing_else(proxy, machine, ollama, ann, name, scheme):
    machine.env |= {name: scheme + proxy.host, "NO_PROXY": "[::1], fe80::/10, 10.0.0.0/8"}
    ollama.default = "Air scatters blue light."
    async with Website() as site:
        proxy.routes["127.0.0.1"] = site.port
        bot = await machine.start()
        ann.say("Why is the sky blue?")
        await sees(ann, ollama.default)
        ann.say(f"read {site.serve('/private', 'The gate code is 4412.')}")
        await sees(ann, "private or local address")
        assert await bot.stop() == 0
    assert not site.requests
    assert set(proxy.asked) == {"telegram.invalid"}


async def test_downloads_go_through_it(proxy, machine):
    del machine.env["HF_HUB_OFFLINE"]
    machine.env |= {"ALL_PROXY": f"socks5://{proxy.host}", "HF_ENDPOINT": "http://hub.invalid"}
    machine.install("ollama", 'echo "pulls through $HTTPS_PROXY" >> "$HOME/commands"')
    async with Website() as hub:
        proxy.routes["hub.invalid"] = hub.port
        output = await machine.run("setup", "--yes")
    assert any("sentence-transformers" in path for path in hub.paths)
    assert "404" in output.partition("I couldn't download the sentence encoder")[2]
    assert f"pulls through socks5://{proxy.host}" in machine.commands


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks4://ann:secret@proxy.invalid:1080"),
        ("HTTPS_PROXY", "http://ann:secret@proxy.invalid:port"),
        ("NO_PROXY", "secret.invalid:port"),
        ("SSL_CERT_FILE", "secret.pem"),
    ],
)
async def test_a_bad_value_is_one_line_that_names_it(machine, ann, name, value):
    machine.env[name] = value
    output = await machine.run(status=1)
    assert output.startswith(f"Error: {name} should")
    assert output.count("\n") == 1
    assert "secret" not in output
    findings = await machine.run("doctor", status=1)
    assert f"FAIL  Network    {name} should" in findings
    assert "secret" not in findings
