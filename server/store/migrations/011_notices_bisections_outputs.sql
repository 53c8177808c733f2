-- What agents have read in a project's history.
CREATE TABLE commits (
  project_id INTEGER NOT NULL REFERENCES projects,
  id TEXT NOT NULL,
  parents TEXT NOT NULL,  -- JSON
  subject TEXT NOT NULL,
  author TEXT NOT NULL,
  PRIMARY KEY (project_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE bisections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id TEXT NOT NULL,
  cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,  -- the first that has the failure
  good_cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
  tests TEXT NOT NULL,            -- JSON
  is_narrowed INTEGER NOT NULL,   -- its probes run only those tests
  first_run_id INTEGER NOT NULL DEFAULT 0,  -- earlier probes no longer count
  commit_ids TEXT,                -- JSON; those of the bad commit's history that the good one lacks, parents first
  answer TEXT,                    -- JSON
  is_told INTEGER NOT NULL DEFAULT 0,  -- the answer has gone into a notice, and to its pull requests
  created_at_ms INTEGER NOT NULL,
  finished_at_ms INTEGER
) STRICT;
CREATE INDEX bisections_by_cell ON bisections (cell_id);
CREATE INDEX bisections_by_good_cell ON bisections (good_cell_id);
CREATE INDEX bisections_untold ON bisections (id) WHERE NOT is_told;

ALTER TABLE runs ADD COLUMN bisection_id INTEGER;                    -- of which it is a probe
ALTER TABLE runs ADD COLUMN rule_key TEXT NOT NULL DEFAULT '';       -- of the entry of --repositories that started it
ALTER TABLE runs ADD COLUMN is_routine INTEGER NOT NULL DEFAULT 0;   -- nobody has pushed, so nobody waits for it
ALTER TABLE runs ADD COLUMN awaits_review INTEGER NOT NULL DEFAULT 0;  -- for what it has broken or mended
CREATE INDEX runs_by_bisection ON runs (bisection_id) WHERE bisection_id IS NOT NULL;
CREATE INDEX runs_awaiting_review ON runs (id) WHERE awaits_review;

-- What has broken or was mended. Those that are not routed yet have no deliveries.
CREATE TABLE notices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  token TEXT NOT NULL,  -- names it to feeds and mail, also after a restore
  kind TEXT NOT NULL,
  project_id INTEGER REFERENCES projects,
  repository TEXT NOT NULL,  -- normalised; empty for a notice about a host
  matrix_path TEXT NOT NULL,
  ref TEXT NOT NULL,
  rule_key TEXT NOT NULL,
  host TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  path TEXT NOT NULL,  -- of its page
  bisection_id INTEGER,
  trouble TEXT,        -- the key of a trouble, for as long as that lasts
  is_routed INTEGER NOT NULL DEFAULT 0,
  held_until_ms INTEGER NOT NULL DEFAULT 0,  -- for the answer of its bisection
  created_at_ms INTEGER NOT NULL,
  updated_at_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_project ON notices (project_id);
CREATE INDEX notices_to_route ON notices (id) WHERE NOT is_routed;
CREATE UNIQUE INDEX notices_of_troubles ON notices (trouble) WHERE trouble IS NOT NULL;

-- The outbox of notices. A webhook's address is a secret, so only its digest is stored.
CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY,
  notice_id INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
  address_sha256 TEXT NOT NULL,
  recipient TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'pending',
  problem TEXT NOT NULL DEFAULT '',
  failures INTEGER NOT NULL DEFAULT 0,
  next_try_at_ms INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX deliveries_by_notice ON deliveries (notice_id);
CREATE INDEX deliveries_pending ON deliveries (address_sha256, id) WHERE state = 'pending';

-- The failures that a notice has told of, until they are mended.
CREATE TABLE told_failures (
  combination_id INTEGER NOT NULL REFERENCES combinations,
  ref TEXT NOT NULL,
  cell_id INTEGER NOT NULL REFERENCES cells,
  notice_id INTEGER NOT NULL REFERENCES notices,
  PRIMARY KEY (combination_id, ref)
) STRICT, WITHOUT ROWID;
CREATE INDEX told_failures_by_cell ON told_failures (cell_id);
CREATE INDEX told_failures_by_notice ON told_failures (notice_id);

-- The files that an attempt has kept. Their bytes stand one after another in outputs/LEASE.
CREATE TABLE attempt_outputs (
  attempt_id INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  outputs TEXT NOT NULL,  -- JSON
  bytes INTEGER NOT NULL,
  removal TEXT NOT NULL DEFAULT ''  -- why the server no longer has them
) STRICT;
CREATE INDEX attempt_outputs_stored ON attempt_outputs (attempt_id) WHERE removal = '';
