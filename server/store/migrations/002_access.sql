ALTER TABLE projects ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;

-- Tokens are revoked, never deleted, so that an id is never used twice.
ALTER TABLE tokens ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE tokens ADD COLUMN scope TEXT NOT NULL DEFAULT '[]';  -- JSON
ALTER TABLE tokens ADD COLUMN host TEXT NOT NULL DEFAULT '';
ALTER TABLE tokens ADD COLUMN is_invitation INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN credential_id INTEGER REFERENCES tokens;  -- what an invitation has become
ALTER TABLE tokens ADD COLUMN expires_at_ms INTEGER;
ALTER TABLE tokens ADD COLUMN revoked_at_ms INTEGER;

CREATE TABLE sessions (
  sha256 TEXT PRIMARY KEY,
  token_id INTEGER NOT NULL REFERENCES tokens,
  expires_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE admin_actions (
  id INTEGER PRIMARY KEY,
  at_ms INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL
) STRICT;

ALTER TABLE hosts ADD COLUMN state TEXT NOT NULL DEFAULT 'active';

-- The same rule as updates_branch() in C++.
ALTER TABLE runs ADD COLUMN updates_branch INTEGER
  GENERATED ALWAYS AS (trust = 'trusted' AND NOT dirty AND pull_request IS NULL) VIRTUAL;

ALTER TABLE attempts ADD COLUMN token_id INTEGER;  -- of the claim; null if no stored token made it
ALTER TABLE attempts ADD COLUMN is_log_removed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX attempts_with_logs ON attempts (finished_at_ms) WHERE NOT is_log_removed;
CREATE INDEX latest_cells_by_cell ON latest_cells (cell_id);
