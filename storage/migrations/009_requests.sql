ALTER TABLE reminders ADD COLUMN sort TEXT NOT NULL DEFAULT 'reminder'
    CHECK (sort IN ('reminder', 'timer', 'alarm'));
ALTER TABLE reminders ADD COLUMN paused_at REAL;
ALTER TABLE reminders ADD COLUMN skips TEXT;  -- JSON: each [from, until] in which it is silent
ALTER TABLE reminders ADD COLUMN earlier TEXT;  -- JSON: the row as Undo would restore it

-- Another encoder made these, with as many dimensions as the present one.
DELETE FROM note_vectors;

-- Open questions take one form: a request that lacks a field.
CREATE TEMP TABLE asked (chat_id, topic_id, turn_id, user_id, kind, field, marks, never_mind, until);

INSERT INTO asked
SELECT chat_id, topic_id, turn_id, json_extract(value, '$[0]'),
       iif(json_extract(value, '$[1]'), 'edit_note', 'save_note'), 'text',
       iif(json_extract(value, '$[1]'),
           json_object('which', json_array('' || json_extract(value, '$[1]'))), '{}'),
       'All right, nothing saved.', 0
FROM memory WHERE key = 'note awaited' AND value != 'null';

INSERT INTO asked
SELECT chat_id, topic_id, turn_id, json_extract(value, '$[1]'), 'rename_draft', 'to',
       json_object('draft_id', json_array('' || json_extract(value, '$[0]'))),
       'I left it as it is.', 0
FROM memory WHERE key = 'draft being renamed' AND value != 'null';

INSERT INTO asked
SELECT chat_id, topic_id, turn_id, value, 'remind', 'about', '{}', 'All right, no reminder.', 0
FROM memory WHERE key = 'reminder subject' AND value != 'null';

INSERT INTO asked
SELECT memory.chat_id, memory.topic_id, turn_id, substr(key, 14), 'move_reminder', 'when',
       json_object('asked_about', json_array(value)), '', changed_at + 3600
FROM memory JOIN reminders ON reminders.id = memory.value
WHERE key LIKE 'reminder set %' AND said IS NOT NULL AND state = 'waiting';

INSERT INTO asked
SELECT memory.chat_id, memory.topic_id, turn_id, json_extract(message, '$.sender.id'), 'redo',
       'agreed',
       json_object('turn_id', json_array('' || json_extract(value, '$[0]')),
                   'meant', json_array(json_extract(value, '$[1]'))),
       '', 0
FROM memory JOIN journal ON journal.id = turn_id WHERE key = 'redo offer' AND value != 'null';

INSERT INTO asked
SELECT chat_id, topic_id, id, json_extract(message, '$.sender.id'), 'correction', 'meant', '{}',
       '', 0
FROM journal
WHERE route = 'unsure'
  AND id IN (SELECT max(id) FROM journal WHERE background = 0 GROUP BY chat_id, topic_id);

INSERT OR REPLACE INTO memory
SELECT chat_id, topic_id, 'asked ' || user_id || ' ' || turn_id, turn_id,
       json_object('kind', kind, 'field', field, 'marks', json(marks), 'never_mind', never_mind,
                   'until', until)
FROM asked;

DROP TABLE asked;
DELETE FROM memory
WHERE key IN ('note awaited', 'draft being renamed', 'reminder subject', 'redo offer');
