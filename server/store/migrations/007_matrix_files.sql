-- Who asked for a run: the repository of a GitHub job, or a token. Empty where that is not known.
ALTER TABLE runs ADD COLUMN started_by TEXT NOT NULL DEFAULT '';

-- A '%' in a folder's name is now escaped in its file:// URL. Only local runs could work with such a folder.
UPDATE OR IGNORE projects SET repository = replace(repository, '%', '%25')
WHERE repository GLOB 'file:///*%*' AND NOT EXISTS (SELECT 1 FROM runs WHERE project_id = projects.id AND NOT local);

-- From here on: a project is one matrix file. Files of one repository that have the same name were one project.
PRAGMA defer_foreign_keys = ON;

CREATE TEMP TABLE file_runs AS
SELECT id, project_id, pull_request, source ->> 'digest' AS digest,
       iif(source ->> 'matrix_path' GLOB './*', substr(source ->> 'matrix_path', 3),
           coalesce(source ->> 'matrix_path', '')) AS matrix_path
FROM runs WHERE trust != 'contributed';
CREATE INDEX temp.file_runs_by_source ON file_runs (project_id, digest, matrix_path);

CREATE TEMP TABLE files AS
SELECT project_id, matrix_path, min(id) AS first_run_id, max(id) AS last_run_id,
       count(pull_request) > 0 AS checks_pull_requests
FROM file_runs GROUP BY project_id, matrix_path;

-- A file that another has followed, with no commit in common, was renamed. Its runs stay where they are.
DELETE FROM files AS own
WHERE EXISTS (SELECT 1 FROM files WHERE project_id = own.project_id AND first_run_id > own.last_run_id)
  AND NOT EXISTS (SELECT 1 FROM file_runs AS mine JOIN file_runs AS other USING (project_id, digest)
                  WHERE project_id = own.project_id AND mine.matrix_path = own.matrix_path
                    AND other.matrix_path != own.matrix_path);

-- The first in rank keeps the project's id, and with it the badge's address and the name of the commit status.
CREATE TEMP TABLE ranked_files AS
SELECT project_id, matrix_path,
       row_number() OVER (PARTITION BY project_id
                          ORDER BY checks_pull_requests DESC, matrix_path != 'archgrid.yml', first_run_id) AS rank
FROM files;

CREATE TEMP TABLE old_projects AS SELECT * FROM projects;
DROP TABLE projects;
CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  repository TEXT NOT NULL,  -- normalised
  name TEXT NOT NULL,
  is_private INTEGER NOT NULL DEFAULT 0,
  matrix_path TEXT NOT NULL DEFAULT '',  -- empty until a run names it
  UNIQUE (repository, name, matrix_path)
) STRICT;
INSERT INTO projects
SELECT id, repository, name, is_private,
       coalesce((SELECT matrix_path FROM ranked_files WHERE project_id = id AND rank = 1), '')
FROM old_projects;
INSERT INTO projects (repository, name, is_private, matrix_path)
SELECT repository, name, is_private, matrix_path FROM old_projects JOIN ranked_files ON project_id = id
WHERE rank > 1 ORDER BY id, rank;

CREATE TEMP TABLE moves AS
SELECT file_runs.id AS run_id, old.id AS old_project_id, new.id AS new_project_id
FROM file_runs JOIN old_projects AS old ON old.id = file_runs.project_id
JOIN projects AS new ON (new.repository, new.name, new.matrix_path) = (old.repository, old.name, file_runs.matrix_path)
WHERE new.id != old.id;

UPDATE runs SET project_id = new_project_id FROM moves WHERE run_id = runs.id;

INSERT OR IGNORE INTO combinations (project_id, "values")
SELECT new_project_id, combinations."values"
FROM moves JOIN cells USING (run_id) JOIN combinations ON combinations.id = combination_id ORDER BY cells.id;

UPDATE cells SET combination_id = new.id
FROM moves, combinations AS old, combinations AS new
WHERE moves.run_id = cells.run_id AND old.id = cells.combination_id
  AND new.project_id = new_project_id AND new."values" = old."values";

-- The grids of both sides are made again from their cells, oldest first.
DELETE FROM latest_cells WHERE project_id IN (SELECT old_project_id FROM moves);
INSERT OR REPLACE INTO latest_cells (project_id, local, ref, combination_id, only_real, first_run_id, cell_id)
SELECT project_id, local, iif(local, '', ref), combination_id, only_real, first_run_id, cells.id
FROM cells JOIN runs ON runs.id = run_id JOIN (SELECT 0 AS only_real UNION ALL SELECT 1)
WHERE project_id IN (SELECT old_project_id FROM moves UNION SELECT new_project_id FROM moves)
  AND (local OR updates_branch) AND cells.finished_at_ms IS NOT NULL AND state != 'cancelled'
  AND (NOT only_real OR state IN ('passed', 'failed', 'build-failed', 'wrong-binary'))
ORDER BY first_run_id, cells.id;

DROP TABLE file_runs;
DROP TABLE files;
DROP TABLE ranked_files;
DROP TABLE old_projects;
DROP TABLE moves;
