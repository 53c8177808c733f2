ALTER TABLE runs ADD COLUMN workflow_run INTEGER NOT NULL DEFAULT 0;  -- GitHub's id, which orders a ref's pushes
ALTER TABLE runs ADD COLUMN supersedes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_under_way ON runs (project_id) WHERE verdict IS NULL;

-- The outbox. A row is due until GitHub has been told the run's verdict; what to send is worked out when it is sent.
CREATE TABLE github_reports (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  repository TEXT NOT NULL,  -- normalised
  head_commit TEXT NOT NULL,
  context TEXT NOT NULL,
  status_sent TEXT NOT NULL DEFAULT '',  -- a verdict, or 'pending'
  all_sent TEXT NOT NULL DEFAULT '',     -- likewise, once the comment is up to date too
  failures INTEGER NOT NULL DEFAULT 0,
  next_try_at_ms INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX github_reports_open ON github_reports (run_id) WHERE all_sent IN ('', 'pending');
CREATE INDEX github_reports_by_commit ON github_reports (head_commit);

CREATE TABLE github_deliveries (
  id TEXT PRIMARY KEY,
  body_sha256 TEXT NOT NULL UNIQUE,  -- the signature does not cover the id
  at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What the server's own chores remember between restarts.
CREATE TABLE notes (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
