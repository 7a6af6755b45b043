-- The last few files of a conversation stay in hand together, and a table is kept whole.
ALTER TABLE readings ADD COLUMN topic_id INTEGER;  -- null: it was only looked at, not sent
ALTER TABLE readings ADD COLUMN at REAL NOT NULL DEFAULT 0;
ALTER TABLE readings ADD COLUMN data BLOB;  -- a table's file as it was sent

UPDATE readings SET (topic_id, at) = (SELECT topic_id, at FROM journal WHERE id = readings.id)
WHERE id IN (SELECT id FROM journal WHERE route IS NOT 'action');
