ALTER TABLE attempts ADD COLUMN job TEXT NOT NULL DEFAULT 'whole';
ALTER TABLE attempts ADD COLUMN artifact TEXT;  -- JSON; what a build has made

ALTER TABLE cells ADD COLUMN build_key TEXT;  -- only where the build is carried
ALTER TABLE cells ADD COLUMN build_attempt_id INTEGER;  -- of that build, which may be another cell's of this run
CREATE INDEX cells_by_build ON cells (run_id, build_key) WHERE build_key IS NOT NULL AND finished_at_ms IS NULL;

-- The reports of bundles. A row outlasts its run, so that a removed report cannot be sent again.
CREATE TABLE reports (
  id TEXT PRIMARY KEY,
  run_id INTEGER UNIQUE REFERENCES runs ON DELETE SET NULL
) STRICT, WITHOUT ROWID;
