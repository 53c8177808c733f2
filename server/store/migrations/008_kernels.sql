ALTER TABLE test_results ADD COLUMN ran_kernel INTEGER;  -- null where the witness cannot tell

CREATE TABLE kernel_names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  family TEXT NOT NULL,
  UNIQUE (name, family)
) STRICT;

CREATE TABLE kernel_uses (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  kernel_name_id INTEGER NOT NULL,
  was_built INTEGER NOT NULL,
  launches INTEGER NOT NULL,
  smallest TEXT,  -- JSON; this and the rest are null for a kernel that never ran
  largest TEXT,   -- JSON
  registers INTEGER,
  static_shared_bytes INTEGER,
  dynamic_shared_bytes INTEGER,
  PRIMARY KEY (attempt_id, kernel_name_id)
) STRICT, WITHOUT ROWID;
