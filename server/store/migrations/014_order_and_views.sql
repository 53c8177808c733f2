-- The combinations whose last result on a ref, or in a pull request, was a failure.
CREATE TABLE last_failures (
  combination_id INTEGER NOT NULL REFERENCES combinations,
  local INTEGER NOT NULL,
  ref TEXT NOT NULL,
  pull_request INTEGER NOT NULL,  -- zero for none
  cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
  PRIMARY KEY (combination_id, local, ref, pull_request)
) STRICT, WITHOUT ROWID;
CREATE INDEX last_failures_by_cell ON last_failures (cell_id);

INSERT OR IGNORE INTO last_failures
SELECT latest.combination_id, runs.local, runs.ref, 0, cell_id
FROM latest_cells AS latest JOIN cells ON cells.id = cell_id JOIN runs ON runs.id = run_id
WHERE only_real AND NOT expected AND state IN ('failed', 'build-failed', 'wrong-binary');

-- The host that last built a combination, any cell with a toolkit, and any cell of a project.
CREATE TABLE last_builders (
  project_id INTEGER NOT NULL REFERENCES projects,
  trust TEXT NOT NULL,
  subject TEXT NOT NULL,  -- 'combination ID', 'toolkit VERSION' or 'project'
  host TEXT NOT NULL,
  PRIMARY KEY (project_id, trust, subject)
) STRICT, WITHOUT ROWID;

-- What those two said of a cell when it was queued.
ALTER TABLE cells ADD COLUMN failed_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cells ADD COLUMN warm_host TEXT NOT NULL DEFAULT '';
CREATE INDEX cells_that_failed_before ON cells (run_id, demand_number, carried_build)
WHERE state = 'queued' AND failed_before;
CREATE INDEX cells_with_warm_hosts ON cells (run_id, demand_number, carried_build, warm_host)
WHERE state = 'queued' AND warm_host != '';

-- With these, a claim reads no whole grid, and a trigger no whole queue.
CREATE INDEX latest_cells_by_grid ON latest_cells (project_id, local, ref, cell_id);
CREATE INDEX runs_by_workflow_run ON runs (project_id, ref, workflow_run) WHERE workflow_run > 0;
CREATE INDEX runs_that_supersede ON runs (project_id, ref) WHERE supersedes AND verdict IS NULL;
CREATE INDEX runs_due_for_review ON runs (id) WHERE awaits_review AND (verdict IS NOT NULL OR is_routine);

-- Grows with all that the views of a project show, whichever process changes it. Each change of a cell touches its run.
-- Who may see a trouble depends on the other projects too.
ALTER TABLE projects ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN
  UPDATE projects SET revision = revision + 1 WHERE id = new.project_id;
END;
CREATE TRIGGER run_changed AFTER UPDATE ON runs BEGIN
  UPDATE projects SET revision = revision + 1 WHERE id = new.project_id;
END;
CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
  UPDATE projects SET revision = revision + 1 WHERE id = old.project_id;
END;
CREATE TRIGGER project_added AFTER INSERT ON projects BEGIN UPDATE projects SET revision = revision + 1; END;
CREATE TRIGGER project_changed AFTER UPDATE OF is_private, matrix_path ON projects
WHEN (old.is_private, old.matrix_path) != (new.is_private, new.matrix_path)
BEGIN UPDATE projects SET revision = revision + 1; END;
CREATE TRIGGER trouble_added AFTER INSERT ON notices WHEN new.trouble IS NOT NULL
BEGIN UPDATE projects SET revision = revision + 1; END;
CREATE TRIGGER trouble_changed AFTER UPDATE ON notices WHEN coalesce(old.trouble, new.trouble) IS NOT NULL
BEGIN UPDATE projects SET revision = revision + 1; END;
CREATE TRIGGER trouble_removed AFTER DELETE ON notices WHEN old.trouble IS NOT NULL
BEGIN UPDATE projects SET revision = revision + 1; END;

-- How often a run's comment, and its status, have become due again. What is being sent at that moment does not count.
ALTER TABLE commit_statuses ADD COLUMN renewals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commit_statuses ADD COLUMN status_renewals INTEGER NOT NULL DEFAULT 0;

-- What an attempt that is tried again has seen, and its cell must still say.
ALTER TABLE attempts ADD COLUMN lasting_warning TEXT;
