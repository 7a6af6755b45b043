-- A routine is one more sort of reminder. A CHECK can change only with its column.
ALTER TABLE reminders RENAME COLUMN sort TO old_sort;
ALTER TABLE reminders ADD COLUMN sort TEXT NOT NULL DEFAULT 'reminder'
    CHECK (sort IN ('reminder', 'timer', 'alarm', 'routine'));
UPDATE reminders SET sort = old_sort;
ALTER TABLE reminders DROP COLUMN old_sort;

ALTER TABLE reminders ADD COLUMN plan TEXT;  -- JSON: what a routine does
ALTER TABLE reminders ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;  -- in a row
ALTER TABLE reminders ADD COLUMN seen TEXT;  -- digests of what its last run found

-- One row for each call that a routine may make without a card.
CREATE TABLE grants (
    id INTEGER PRIMARY KEY,
    chat_id INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    routine_id INTEGER NOT NULL,  -- no foreign key, as a reminder is saved by replacing its row
    terms TEXT NOT NULL,  -- JSON: the schedule, the exact arguments and what they rely on
    preview TEXT NOT NULL,  -- JSON: what the card showed
    folder TEXT,
    state TEXT NOT NULL CHECK (state IN ('pending', 'active', 'suspended', 'revoked')),
    expires_at REAL NOT NULL,  -- of the card
    last_turn INTEGER NOT NULL  -- the one that showed the card, then each that began a run
);
CREATE INDEX grants_by_routine ON grants (routine_id);

CREATE TRIGGER routine_erased AFTER DELETE ON reminders BEGIN
    DELETE FROM grants WHERE routine_id = old.id;
END;
