-- A cell's place in history, which is its run's, so that one index gives a combination's newest cells.
ALTER TABLE cells ADD COLUMN first_run_id INTEGER NOT NULL DEFAULT 0;
UPDATE cells SET first_run_id = (SELECT coalesce(rerun_of, id) FROM runs WHERE id = run_id);
DROP INDEX cells_by_combination;
CREATE INDEX cells_by_combination ON cells (combination_id, first_run_id);
CREATE TRIGGER place_cell AFTER INSERT ON cells BEGIN
  UPDATE cells SET first_run_id = (SELECT coalesce(rerun_of, id) FROM runs WHERE id = run_id) WHERE id = new.id;
END;
CREATE TRIGGER move_cells AFTER UPDATE OF rerun_of ON runs BEGIN
  UPDATE cells SET first_run_id = coalesce(new.rerun_of, new.id) WHERE run_id = new.id;
END;

CREATE INDEX cells_running ON cells (run_id) WHERE state IN ('building', 'testing');

-- Changes with the hosts, whichever process changes them. A count would repeat itself after a rollback.
CREATE TABLE hosts_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO hosts_revision VALUES (random());
CREATE TRIGGER hosts_added AFTER INSERT ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER hosts_changed AFTER UPDATE ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER hosts_removed AFTER DELETE ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_added AFTER INSERT ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_changed AFTER UPDATE ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_removed AFTER DELETE ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
