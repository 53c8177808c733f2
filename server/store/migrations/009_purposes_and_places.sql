-- A run has a purpose, which says what its results count for: see RunPurpose in C++.
ALTER TABLE runs DROP COLUMN updates_branch;
ALTER TABLE runs ADD COLUMN purpose TEXT NOT NULL DEFAULT 'branch';

-- A run has a place in history, by which results are ordered. It is the run's own id, unless the run is a rerun or
-- has come late: see run_places.hpp. Its cells have a copy, so that one index gives a combination's newest cells.
DROP TRIGGER place_cell;
DROP TRIGGER move_cells;
ALTER TABLE runs RENAME COLUMN rerun_of TO place;
ALTER TABLE cells RENAME COLUMN first_run_id TO place;
ALTER TABLE latest_cells RENAME COLUMN first_run_id TO place;

UPDATE runs SET place = coalesce(place, id), purpose = CASE
  WHEN trust = 'contributed' THEN 'contributed'
  WHEN pull_request IS NOT NULL THEN 'pull-request'
  WHEN dirty OR trust = 'fork' THEN 'probe'
  ELSE 'branch' END;

CREATE TRIGGER place_cell AFTER INSERT ON cells BEGIN
  UPDATE cells SET place = (SELECT place FROM runs WHERE id = run_id) WHERE id = new.id;
END;

CREATE TRIGGER move_cells AFTER UPDATE OF place ON runs BEGIN
  UPDATE cells SET place = new.place WHERE run_id = new.id;
END;

-- A demand never changes. The cells of a run that have equal ones share a number, by which the queue groups them.
ALTER TABLE cells ADD COLUMN demand_number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cells ADD COLUMN carried_build TEXT NOT NULL DEFAULT '';  -- JSON, while a build waits for its tests
DROP INDEX cells_queued;

UPDATE cells SET carried_build = demand -> 'build', demand = json_replace(demand, '$.build', NULL)
WHERE finished_at_ms IS NULL AND demand ->> 'build' IS NOT NULL;

UPDATE cells SET demand_number = numbered.number
FROM (SELECT id, min(id) OVER (PARTITION BY run_id, demand) AS number FROM cells WHERE finished_at_ms IS NULL) AS numbered
WHERE cells.id = numbered.id;

CREATE INDEX cells_queued ON cells (run_id, demand_number, carried_build) WHERE state = 'queued';

-- A report is what a bundle's run writes, and nothing else.
ALTER TABLE github_reports RENAME TO commit_statuses;
