"""Cloud models, and servers that want a key or a password."""

import base64

import pytest

from tests.support.files import phone_photo
from tests.support.machine import Machine
from tests.support.ollama import MODEL

CLOUD = "gemma4:31b-cloud"
SECRET = "hunter2hunter2"


async def test_a_photo_goes_to_the_cloud_only_once_the_owner_approves(ann, ollama):
    ollama.models[CLOUD] = ["completion", "vision"]
    seen = await ann.send_photo(phone_photo(), "what is this?")
    assert seen.buttons == ["Approve", "Deny"] and "photos" in seen.text
    assert "Nothing was sent" in (await ann.tap("Deny")).text
    await ann.send_photo(phone_photo(), "what is this?")
    assert not ollama.requests
    assert "A scripted answer." in (await ann.tap("Approve")).text
    await ann.desk.restart()
    assert "A scripted answer." in (await ann.send_photo(phone_photo(), "what is it?")).text
    assert [request["model"] for request in ollama.requests] == [CLOUD, CLOUD]

    assert "Approve" in (await ann.say(f"/model {CLOUD}")).buttons, "text is approved apart"
    await ann.say("/model")
    await ann.tap("Withdraw")
    await ann.desk.restart()
    assert "Approve" in (await ann.send_photo(phone_photo(), "what is this?")).buttons
    assert len(ollama.requests) == 2


async def test_a_model_that_is_here_sees_a_photo_first(ann, ollama):
    ollama.models |= {CLOUD: ["completion", "vision"], "eyes:latest": ["completion", "vision"]}
    await ann.send_photo(phone_photo(), "what is this?")
    assert ollama.requests[0]["model"] == "eyes:latest"


@pytest.mark.parametrize("request_", ["tell me a joke", "make a landing page for my bakery"])
async def test_a_cloud_model_in_the_settings_gets_nothing_unasked(desk, ann, ollama, request_):
    await desk.settle()
    ollama.models["copy:latest"] = ["completion"]
    ollama.in_the_cloud.add("copy:latest")
    await desk.restart(ollama_model="copy")
    bob = await desk.member(2, "Bob")
    assert "cloud" in (await bob.say(request_)).text
    assert "owner" in (await bob.tap("Approve")).toast
    await ann.say(request_)
    assert all(sent["model"] == MODEL for sent in ollama.requests + ollama.warm_ups)
    await ann.tap("Approve")
    assert (await desk.last_turn()).inferences


@pytest.mark.parametrize("scheme", ["http://", ""])
async def test_a_password_works_and_is_never_printed(ollama, tmp_path, scheme):
    ollama.authorization = f"Basic {base64.b64encode(f'ann:{SECRET}'.encode()).decode()}"
    host = ollama.url.replace("http://", f"{scheme}ann:{SECRET}@")
    async with Machine(tmp_path / "home") as machine:
        machine.env |= {"OLLAMA_HOST": host, "OLLAMA_MODEL": MODEL, "POCKETDESK_LOG_LEVEL": "debug"}
        working = await machine.run("doctor", status=1)
        ollama.authorization = "another"
        refused = await machine.run("doctor", status=1)
        refused += await machine.run("model", "import", str(tmp_path), status=1)
        refused += await machine.run("service", "--print")
        await ollama.stop()
        down = await machine.run("doctor", status=1)
        down += await machine.run("model", "import", str(tmp_path), status=1)
    assert f"{MODEL} is installed" in working
    assert refused.count("sign-in") == 2
    assert down.count(ollama.url) == 2
    assert SECRET not in working + refused + down


async def test_a_key_is_sent_and_kept_out_of_an_error(desk, ann, ollama):
    ollama.authorization = f"Bearer {SECRET}"
    assert "POCKETDESK_MODEL_KEY" in (await ann.say("tell me a joke")).text
    await desk.restart(model_key=SECRET)
    assert (await ann.say("tell me a joke")).text == "A scripted answer."
    ollama.says(f"the key {SECRET} is over its quota", status=429)
    seen = await ann.say("tell me a joke")
    assert "over its quota" in seen.text and SECRET not in seen.text


@pytest.mark.parametrize(("version", "finding"), [("0.11.4", "cuts long"), ("0.40.1", "version")])
async def test_doctor_checks_the_version(ollama, tmp_path, version, finding):
    ollama.version = version
    async with Machine(tmp_path / "home") as machine:
        machine.env["OLLAMA_HOST"] = ollama.url
        (line,) = (x for x in (await machine.run("doctor", status=1)).splitlines() if version in x)
    assert finding in line and line.startswith("warn") == (version == "0.11.4")


async def test_as_many_requests_are_in_flight_as_the_setting_allows(desk, ollama):
    await desk.restart(model_parallel=2)
    held = [ollama.stalls("Wait for it", after=2) for _ in range(3)]
    people = [await desk.member(number, "Bob") for number in (2, 3, 4)]
    for person in people:
        person.raw.say("tell me a joke")
    await desk.api.until(lambda: sum(bool(person.chat.visible) for person in people) == 2)
    assert (len(ollama.requests), desk.services.engine.waiting) == (2, 1)
    for answer in held:
        answer.gate.set()
    await desk.settle()
    assert [person.chat.last.text for person in people] == ["Wait for it"] * 3
