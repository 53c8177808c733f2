-- A cell records the kind of CPU that it ran on, and a grid keeps the latest cells of each kind, so that one kind's
-- result cannot hide the other's failure. Earlier releases ran on x86-64 only.
ALTER TABLE cells ADD COLUMN cpu TEXT NOT NULL DEFAULT 'x86_64';

CREATE TABLE latest_cells_by_cpu (
  project_id INTEGER NOT NULL REFERENCES projects,
  local INTEGER NOT NULL,
  ref TEXT NOT NULL,
  combination_id INTEGER NOT NULL REFERENCES combinations,
  cpu TEXT NOT NULL,
  only_real INTEGER NOT NULL,
  place INTEGER NOT NULL,
  cell_id INTEGER NOT NULL REFERENCES cells,
  PRIMARY KEY (project_id, local, ref, combination_id, cpu, only_real)
) STRICT, WITHOUT ROWID;

INSERT INTO latest_cells_by_cpu
SELECT project_id, local, ref, combination_id, 'x86_64', only_real, place, cell_id FROM latest_cells;
DROP TABLE latest_cells;
ALTER TABLE latest_cells_by_cpu RENAME TO latest_cells;
CREATE INDEX latest_cells_by_cell ON latest_cells (cell_id);

-- A routine run repeats a commit on a schedule. GitHub hears of it only if its verdict is news.
ALTER TABLE commit_statuses ADD COLUMN is_routine INTEGER NOT NULL DEFAULT 0;
