import plistlib
import re
import sys

import pytest


@pytest.fixture(autouse=True)
def shell(machine, api):
    machine.connect(api)
    machine.env["POCKETDESK_DATA_DIR"] = 'my "own" 100%'


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is for Linux")
async def test_a_systemd_unit(machine, api):
    assert "systemctl --user enable --now pocketdesk" in await machine.run("service")
    unit = (machine.home / ".config/systemd/user/pocketdesk.service").read_text()
    assert f'\nExecStart="{machine.program}"\n' in unit
    assert f'\nEnvironment="POCKETDESK_ENV_FILE={machine.env_file}"\n' in unit
    assert f'\nEnvironment="POCKETDESK_DATA_DIR={machine.home}/my \\"own\\" 100%%"\n' in unit
    assert api.token not in unit


async def test_a_launchd_agent_starts_the_bot(machine, api):
    await machine.run("service", "--manager", "launchd")
    written = (machine.home / "Library/LaunchAgents/local.pocketdesk.plist").read_bytes()
    assert api.token.encode() not in written
    agent = plistlib.loads(written)
    assert agent["ProgramArguments"] == [str(machine.program)]
    assert agent["ProcessType"] == "Interactive"

    machine.env_file.parent.mkdir()
    machine.env_file.write_text(f"TELEGRAM_BOT_TOKEN={api.token}")
    given = {name: machine.env[name] for name in ("HOME", "PYTHONPATH")}
    await machine.start(cwd="/", env=given | agent["EnvironmentVariables"])
    await api.until(lambda: api.updates.polling)
    assert (machine.home / 'my "own" 100%/pocketdesk.db').exists()


@pytest.mark.parametrize("manager", ["systemd", "launchd"])
async def test_the_network_settings_are_carried_but_no_token(machine, manager):
    carried = {
        "HTTPS_PROXY": "http://proxy.example:3128",
        "all_proxy": "socks5://proxy.example:1080",
        "no_proxy": "intranet.example",
        "HF_ENDPOINT": "https://mirror.example",
    }
    machine.env |= carried | {"SSL_CERT_FILE": "company.pem", "HF_TOKEN": "hf_secret"}
    machine.env["POCKETDESK_MODEL_KEY"] = "model_secret"
    text = await machine.run("service", "--manager", manager, "--print")
    for name, value in (carried | {"SSL_CERT_FILE": f"{machine.home}/company.pem"}).items():
        assert re.search(rf"{name}(=|</key>\s*<string>){re.escape(value)}", text)
    assert "_secret" not in text
