ALTER TABLE journal ADD COLUMN blanked INTEGER NOT NULL DEFAULT 0;  -- its words are gone
CREATE INDEX journal_with_words ON journal (at) WHERE NOT blanked;

-- What a turn stored, so that its words can go when that does. The kind 'button' says instead
-- that a button still needs the words.
CREATE TABLE journal_links (
    kind TEXT NOT NULL CHECK (kind IN ('note', 'todo', 'reminder', 'draft', 'button')),
    thing_id INTEGER NOT NULL,
    turn_id INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, thing_id, turn_id)
) WITHOUT ROWID;
CREATE INDEX journal_links_deleted ON journal_links (turn_id) WHERE deleted;

CREATE TRIGGER todo_linked AFTER INSERT ON todos BEGIN
    INSERT OR IGNORE INTO journal_links VALUES ('todo', new.id, new.added_by, 0);
END;

-- A reminder is saved by replacing its row.
CREATE TRIGGER reminder_linked AFTER INSERT ON reminders WHEN new.state = 'waiting' BEGIN
    INSERT OR IGNORE INTO journal_links VALUES ('reminder', new.id, new.changed_by, 0);
END;

CREATE TRIGGER reminder_cancelled AFTER INSERT ON reminders WHEN new.state = 'cancelled' BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'reminder' AND thing_id = new.id;
END;

CREATE TRIGGER reminder_erased AFTER DELETE ON reminders BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'reminder' AND thing_id = old.id;
END;

CREATE TRIGGER note_deleted AFTER UPDATE OF deleted_at ON notes WHEN new.deleted_at BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'note' AND thing_id = old.id;
END;

CREATE TRIGGER todo_deleted AFTER UPDATE OF deleted_at ON todos WHEN new.deleted_at BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'todo' AND thing_id = old.id;
END;

CREATE TRIGGER todo_erased AFTER DELETE ON todos BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'todo' AND thing_id = old.id;
END;

CREATE TRIGGER draft_erased AFTER DELETE ON drafts BEGIN
    UPDATE journal_links SET deleted = 1 WHERE kind = 'draft' AND thing_id = old.id;
END;

INSERT INTO journal_links SELECT 'todo', id, added_by, deleted_at IS NOT NULL FROM todos;

-- The other things did not name their turn: it is the next one in the journal on their route.
WITH made (kind, thing_id, chat_id, at, deleted) AS (
    SELECT 'note', id, chat_id, created_at, deleted_at IS NOT NULL FROM notes
    UNION ALL
    SELECT 'reminder', id, chat_id, created_at, state = 'cancelled' FROM reminders
    UNION ALL
    SELECT 'draft', id, chat_id, created_at, 0 FROM draft_versions JOIN drafts ON id = draft_id
), found AS (
    SELECT kind, thing_id, deleted,
           (SELECT id FROM journal INDEXED BY journal_with_words
            WHERE NOT blanked AND at BETWEEN made.at AND made.at + 60
              AND chat_id = made.chat_id AND route GLOB kind || '*'
            ORDER BY at LIMIT 1) AS turn_id
    FROM made
)
INSERT OR IGNORE INTO journal_links
SELECT kind, thing_id, turn_id, deleted FROM found WHERE turn_id IS NOT NULL;

-- Nor were buttons recorded: these are the turns that can have one.
INSERT INTO journal_links
SELECT 'button', 0, id, 0 FROM journal
WHERE status IN ('failed', 'refused') OR route IN ('unsure', 'draft_multi')
   OR summary = 'looked in your notes' OR (route = 'note' AND status = 'waiting')
   OR json_extract(message, '$.forwarded') OR json_extract(message, '$.signal') = 'edited';

-- Whether its setter had access of their own, which they can lose, and not only a group's.
ALTER TABLE reminders ADD COLUMN by_known_person INTEGER NOT NULL DEFAULT 0;
UPDATE reminders SET by_known_person = 1
WHERE user_id IN (SELECT id FROM people WHERE role != 'stranger')
   OR user_id IN (SELECT json_extract(message, '$.sender.id') FROM timers
                  WHERE json_extract(message, '$.sender.role') = 'owner');
