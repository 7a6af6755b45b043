"""The HTTP side, and the object that tests hold."""

import asyncio
import inspect
import json
import time

from aiohttp import web

from .faults import Faults, RateLimits, flood
from .methods import Methods, member
from .people import Person
from .records import Call, Chat, File, Refusal
from .updates import Updates

TOKEN = "7000000001:AAtest-token_for-the-loopback-server0"
JSON_FIELDS = {
    *("chat_id", "message_id", "message_thread_id", "user_id", "reply_to_message_id"),
    *("offset", "limit", "timeout", "allowed_updates", "drop_pending_updates"),
    *("entities", "caption_entities", "reply_markup", "reply_parameters", "link_preview_options"),
    *("disable_notification", "allow_sending_without_reply", "show_alert", "commands", "scope"),
}


class BotApi:
    """`answers` maps a tap's update id to its toast; `commands` maps a scope to its menu.

    With a `local_folder` it behaves as a server run with --local."""

    def __init__(self, token=TOKEN, username="pocketdesk_test_bot", rate_limits=False):
        self.token = token
        self.username = username
        self.me = {"id": int(token.partition(":")[0]), "is_bot": True}
        self.me |= {"first_name": "Pocketdesk", "username": username}
        self.rate_limits = RateLimits() if rate_limits else None
        self.faults = Faults()
        self.updates = Updates()
        self.webhook = self.local_folder = None
        self.description = self.short_description = ""
        self.users, self.chats, self.files, self.commands, self.answers = {}, {}, {}, {}, {}
        self.calls = []
        self.port = 0
        self._methods = Methods(self)
        self._waiters = []
        self._runner = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def refusals(self):
        """Calls that broke one of Telegram's rules, as opposed to injected faults."""
        return [call for call in self.calls if call.error and not call.fault]

    def called(self, method):
        return [call for call in self.calls if call.method == method]

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        """Listen; after `stop`, on the same port, which ends an outage."""
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.router.add_route("*", "/bot{token}/{method}", self._handle)
        app.router.add_get("/file/bot{token}/{folder}/{file}", self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def person(self, user_id, name="Ann", **details):
        """A person in their private chat. The bot may write there once they have."""
        user = {"id": user_id, "is_bot": False, "first_name": name, **details}
        self.users[user_id] = user
        chat = self.chats.setdefault(user_id, Chat(user_id, "private", name))
        return Person(self, user, chat).at(chat)

    def group(self, title, *people, privacy=True, forum=False, supergroup=False, joined=True):
        """A group made by the first person. With `joined` false, someone must `add_bot()`."""
        kind = "supergroup" if forum or supergroup else "group"
        chat_id = -5000 - len(self.chats) - (10**12 if kind == "supergroup" else 0)
        chat = Chat(chat_id, kind, title, forum, privacy, "member" if joined else "left")
        chat.members = {p.id: "member" if place else "creator" for place, p in enumerate(people)}
        self.chats[chat_id] = chat
        return chat

    def set_bot_status(self, chat, status, by):
        change = {"chat": chat.wire(), "from": by, "date": int(time.time())}
        change["old_chat_member"] = member(self.me, chat.bot_status)
        change["new_chat_member"] = member(self.me, status)
        chat.bot_status = status
        return self.updates.push("my_chat_member", change)

    def store(self, kind, name, data, details, size=None):
        file = File(kind, name, data, f"file{len(self.files)}", size or len(data), details)
        self.files[file.id] = file
        return file

    async def until(self, predicate, timeout=20):
        """Return the predicate's first true value. It is checked after each call to the server."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            if time.monotonic() > deadline:
                recent = "\n".join(f"  {call}"[:400] for call in self.calls[-8:])
                raise TimeoutError(f"Still waiting after {timeout} s. The last calls:\n{recent}")
            waiter = asyncio.get_running_loop().create_future()
            self._waiters.append(waiter)
            # The short timeout serves predicates about things outside this server.
            await asyncio.wait([waiter], timeout=0.05)
        return value

    def changed(self):
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter.set_result(None)

    async def _handle(self, request):
        call = Call(request.match_info.get("method", "download"), await _parameters(request))
        self.calls.append(call)
        try:
            if request.match_info["token"] != self.token:
                raise Refusal("Unauthorized", 401)
            if fault := self.faults.draw(call.method):
                call.fault = fault.kind
                self.changed()
                return await self._misbehave(request, call, fault)
            return await self._answer(request, call)
        except Refusal as refusal:
            call.error = refusal.description
            return _refuse(refusal)
        finally:
            self.changed()

    async def _answer(self, request, call):
        if call.method == "download":
            file = self.files.get(request.match_info["file"])
            if file is None or self.local_folder:
                raise Refusal("Not Found", 404)
            return web.Response(body=file.data)
        if call.method.startswith("_") or not hasattr(self._methods, call.method):
            raise Refusal("Not Found", 404)
        result = getattr(self._methods, call.method)(call.params)
        if inspect.isawaitable(result):
            result = await result
        return web.json_response({"ok": True, "result": result})

    async def _misbehave(self, request, call, fault):
        match fault.kind:
            case "flood":
                raise flood(fault.seconds)
            case "error" if fault.description:
                raise Refusal(fault.description, fault.code)
            case "error":
                return web.Response(status=fault.code, text="<html>Bad Gateway</html>")
            case "repeat":
                self.updates.repeat()
                return await self._answer(request, call)
            case "delay":
                await asyncio.sleep(fault.seconds)
                return await self._answer(request, call)
            case "hang":
                await asyncio.sleep(fault.seconds)
            case "drop":
                await self._answer(request, call)
        if request.transport:
            request.transport.abort()
        return web.Response()


async def _parameters(request):
    if request.content_type == "application/json":
        return await request.json()
    params = {}
    for key, value in [*request.query.items(), *(await request.post()).items()]:
        if isinstance(value, web.FileField):
            with value.file:
                params[key] = (value.filename, value.file.read())
        elif key in JSON_FIELDS and not value.startswith("@"):
            params[key] = json.loads(value)
        else:
            params[key] = value
    return params


def _refuse(refusal):
    body = {"ok": False, "error_code": refusal.code, "description": refusal.description}
    if refusal.parameters:
        body["parameters"] = refusal.parameters
    wait = refusal.parameters.get("retry_after")
    headers = {"Retry-After": str(wait)} if wait else None
    return web.json_response(body, status=refusal.code, headers=headers)
