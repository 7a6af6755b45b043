-- Each column is a language's code, or empty. The first that is set is the chat's language.
CREATE TABLE chat_languages (
    chat_id INTEGER PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
    fixed TEXT NOT NULL DEFAULT '',  -- by /language
    written TEXT NOT NULL DEFAULT '',  -- what was last written there
    client TEXT NOT NULL DEFAULT ''  -- of the last sender's app, for timers and other chats
);
