-- A version's `content` is the page in view. Its other pages and files are listed here.
ALTER TABLE draft_versions ADD COLUMN path TEXT NOT NULL DEFAULT 'index.html';

CREATE TABLE draft_contents (
    draft_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    digest TEXT NOT NULL,  -- SHA-256, so that versions share what they leave alone
    content BLOB NOT NULL,
    PRIMARY KEY (draft_id, digest)
);

CREATE TABLE draft_files (
    draft_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    number INTEGER NOT NULL,
    path TEXT NOT NULL,
    digest TEXT NOT NULL,
    encoding TEXT NOT NULL,  -- empty unless it is a page
    PRIMARY KEY (draft_id, number, path)
) WITHOUT ROWID;
