"""The Bot API methods, under their own names. Each takes the call's parameters."""

import time

from . import checks
from .records import Refusal

ANSWER_SECONDS = 15
CHAT_ACTIONS = {
    *("typing", "upload_photo", "record_video", "upload_video", "record_voice", "upload_voice"),
    *("upload_document", "choose_sticker", "find_location"),
}


class Methods:
    def __init__(self, api):
        self._api = api

    def getMe(self, params):
        reads_all = {"can_join_groups": True, "can_read_all_group_messages": False}
        return self._api.me | reads_all

    async def getUpdates(self, params):
        if self._api.webhook:
            raise Refusal(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
                409,
            )
        updates = self._api.updates
        updates.allowed = params.get("allowed_updates", updates.allowed)
        offset, limit = params.get("offset", 0), params.get("limit", 100)
        return await updates.get(offset, limit, params.get("timeout", 0), self._api.changed)

    def getWebhookInfo(self, params):
        return {
            "url": self._api.webhook or "",
            "has_custom_certificate": False,
            "pending_update_count": len(self._api.updates.pending),
        }

    def deleteWebhook(self, params):
        self._api.webhook = None
        if params.get("drop_pending_updates"):
            self._api.updates.pending.clear()
        return True

    def setMyCommands(self, params):
        self._api.commands[self._menu(params)] = checks.commands(params.get("commands", []))
        return True

    def deleteMyCommands(self, params):
        self._api.commands.pop(self._menu(params), None)
        return True

    def _menu(self, params):
        """A scope's type or its chat's id, paired with the language if it is for one."""
        scope, language = params.get("scope", {}), params.get("language_code")
        if language and not (len(language) == 2 and language.isalpha() and language.islower()):
            raise Refusal("invalid language code specified")
        key = scope.get("chat_id") or scope.get("type", "default")
        return (key, language) if language else key

    def getMyDescription(self, params):
        return {"description": self._api.description}

    def setMyDescription(self, params):
        self._api.description = checks.description(params.get("description", ""), 512)
        return True

    def getMyShortDescription(self, params):
        return {"short_description": self._api.short_description}

    def setMyShortDescription(self, params):
        self._api.short_description = checks.description(params.get("short_description", ""), 120)
        return True

    def sendMessage(self, params):
        chat = self._writable(params)
        return self._send(chat, params, *checks.message_text(params))

    def sendDocument(self, params):
        return self._send_file("document", params)

    def sendPhoto(self, params):
        return self._send_file("photo", params)

    def sendChatAction(self, params):
        self._thread(self._writable(params), params)
        if params.get("action") not in CHAT_ACTIONS:
            raise Refusal("wrong parameter action in request")
        return True

    def editMessageText(self, params):
        message = self._editable(params)
        if message.file:
            raise Refusal("there is no text in the message to edit")
        return self._edit(message, params, *checks.message_text(params, "MESSAGE_TOO_LONG"))

    def editMessageCaption(self, params):
        message = self._editable(params)
        if not message.file:
            raise Refusal("there is no caption in the message to edit")
        return self._edit(message, params, *checks.caption(params))

    def editMessageReplyMarkup(self, params):
        message = self._editable(params)
        return self._edit(message, params, message.text, message.entities)

    def deleteMessage(self, params):
        chat = self._joined(params)
        message = chat.messages.get(params.get("message_id"))
        if message is None or message.deleted:
            raise Refusal("message to delete not found")
        allowed = message.sender == self._api.me or chat.private
        allowed = allowed or chat.bot_status == "administrator"
        if not allowed or message.date < time.time() - 48 * 3600:
            raise Refusal("message can't be deleted")
        message.deleted = True
        return True

    def answerCallbackQuery(self, params):
        api, query = self._api, params.get("callback_query_id", "")
        update_id = int(query) if query.isdigit() else None
        age = time.monotonic() - api.updates.made_at.get(update_id, float("-inf"))
        if age > ANSWER_SECONDS or update_id in api.answers:
            raise Refusal("query is too old and response timeout expired or query ID is invalid")
        if len(params.get("text", "")) > 200:
            raise Refusal("MESSAGE_TOO_LONG")
        api.answers[update_id] = params.get("text", "")
        return True

    def getFile(self, params):
        file = self._api.files.get(params.get("file_id"))
        if file is None:
            raise Refusal("invalid file_id")
        path = f"{file.kind}s/{file.id}"
        if self._api.local_folder:
            path = self._api.local_folder / self._api.token / path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
        elif file.size > 20 * checks.MEGABYTE:
            raise Refusal("file is too big")
        return {
            "file_id": file.id,
            "file_unique_id": f"u{file.id}",
            "file_size": file.size,
            "file_path": str(path),
        }

    def getChat(self, params):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
        return self._joined(params).wire() | {
            "accent_color_id": 0,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys((*gifts, "gifts_from_channels"), False),
        }

    def getChatMember(self, params):
        chat, user_id = self._joined(params), params.get("user_id")
        if user_id == self._api.me["id"]:
            return member(self._api.me, chat.bot_status)
        if chat.hides_members and chat.bot_status != "administrator":
            raise Refusal("member list is inaccessible")
        if user_id not in self._api.users:
            raise Refusal("member not found")
        return member(self._api.users[user_id], chat.members.get(user_id, "left"))

    def leaveChat(self, params):
        chat = self._joined(params)
        if chat.private:
            raise Refusal("chat member status can't be changed in private chats")
        self._api.set_bot_status(chat, "left", by=self._api.me)
        return True

    def _joined(self, params):
        chat = self._api.chats.get(params.get("chat_id"))
        if chat is None:
            raise Refusal("chat not found")
        if chat.migrated_to:
            raise Refusal(
                "group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.migrated_to
            )
        if chat.gone:
            raise Refusal(
                "user is deactivated" if chat.private else "the group chat was deleted", 403
            )
        if chat.bot_status == "kicked" and chat.private:
            raise Refusal("bot was blocked by the user", 403)
        if chat.bot_status == "kicked":
            raise Refusal(f"bot was kicked from the {chat.type} chat", 403)
        if chat.bot_status == "left":
            raise Refusal(f"bot is not a member of the {chat.type} chat", 403)
        return chat

    def _writable(self, params):
        chat = self._joined(params)
        if chat.private and not chat.messages:
            raise Refusal("bot can't initiate conversation with a user", 403)
        if chat.bot_status == "restricted":
            raise Refusal("not enough rights to send text messages to the chat")
        return chat

    def _thread(self, chat, params):
        thread = params.get("message_thread_id")
        if thread and thread not in chat.topics:
            raise Refusal("message thread not found")
        return thread or None

    def _reply_target(self, chat, params):
        reply = params.get("reply_parameters") or {
            "message_id": params.get("reply_to_message_id"),
            "allow_sending_without_reply": params.get("allow_sending_without_reply"),
        }
        target = chat.messages.get(reply["message_id"])
        if target and not target.deleted:
            return target
        if reply["message_id"] and not reply.get("allow_sending_without_reply"):
            raise Refusal("message to be replied not found")
        return None

    def _send(self, chat, params, text, entities, file=None):
        target = self._reply_target(chat, params)
        thread = self._thread(chat, params) or (target.thread if target else None)
        markup = checks.markup(params, chat)
        self._spend(chat)
        message = chat.add(
            self._api.me,
            text=text,
            entities=entities,
            markup=markup,
            file=file,
            silent=params.get("disable_notification", False),
            thread=thread,
            reply_to=target,
        )
        chat.sent.append(message)
        return message.wire()

    def _send_file(self, kind, params):
        chat, given = self._writable(params), params.get(kind)
        if given is None:
            raise Refusal(f"there is no {kind} in the request")
        if isinstance(given, str):
            file = self._api.files.get(given)
            if file is None or file.kind != kind:
                raise Refusal("wrong file identifier/HTTP URL specified")
        else:
            name, data = given
            file = self._api.store(kind, checks.file_name(name), data, checks.upload(kind, data))
        return self._send(chat, params, *checks.caption(params), file)

    def _editable(self, params):
        message = self._joined(params).messages.get(params.get("message_id"))
        if message is None or message.deleted:
            raise Refusal("message to edit not found")
        if message.sender != self._api.me or (message.markup and not message.buttons):
            raise Refusal("message can't be edited")
        return message

    def _edit(self, message, params, text, entities):
        markup = checks.markup(params, message.chat)
        if markup and "inline_keyboard" not in markup:
            raise Refusal("inline keyboard expected")
        if (text, entities, markup) == (message.text, message.entities, message.markup):
            raise Refusal(
                "message is not modified: specified new message content and reply markup are "
                "exactly the same as a current content and reply markup of the message"
            )
        self._spend(message.chat)
        if text != message.text:
            message.earlier.append(message.text)
        message.text, message.entities, message.markup = text, entities, markup
        message.extra["edit_date"] = int(time.time())
        return message.wire()

    def _spend(self, chat):
        if self._api.rate_limits:
            self._api.rate_limits.spend(chat)


ADMIN_RIGHTS = (
    *("can_be_edited", "can_manage_chat", "can_delete_messages", "can_manage_video_chats"),
    *("can_restrict_members", "can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
)
MEMBER_RIGHTS = (
    *("can_send_messages", "can_send_audios", "can_send_documents", "can_send_photos"),
    *("can_send_videos", "can_send_video_notes", "can_send_voice_notes", "can_send_polls"),
    *("can_send_other_messages", "can_add_web_page_previews", "can_change_info"),
    *("can_invite_users", "can_pin_messages", "can_manage_topics", "can_edit_tag"),
    "can_react_to_messages",
)


def member(user, status):
    """A ChatMember object."""
    details = {
        "creator": {"is_anonymous": False},
        "administrator": {"is_anonymous": False} | dict.fromkeys(ADMIN_RIGHTS, True),
        "restricted": {"is_member": True, "until_date": 0} | dict.fromkeys(MEMBER_RIGHTS, False),
        "kicked": {"until_date": 0},
    }
    return {"user": user, "status": status} | details.get(status, {})
