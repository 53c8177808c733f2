BEGIN TRANSACTION;
CREATE TABLE admin_actions (
  id INTEGER PRIMARY KEY,
  at_ms INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL
) STRICT;
INSERT INTO "admin_actions" VALUES(1,1798516503891,'root on the server''s machine','created token 1: admin, for all projects');
INSERT INTO "admin_actions" VALUES(2,1798516504150,'token 1','made project 1 (default of example.test/shared) private');
CREATE TABLE attempts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
  phase TEXT NOT NULL,
  host TEXT NOT NULL,
  gpu TEXT NOT NULL,
  claim_id TEXT NOT NULL,
  lease TEXT NOT NULL UNIQUE,
  reported INTEGER NOT NULL DEFAULT 0,  -- the agent gave the outcome, rather than the server
  outcome TEXT,                         -- JSON
  started_at_ms INTEGER,
  finished_at_ms INTEGER
, token_id INTEGER, is_log_removed INTEGER NOT NULL DEFAULT 0, job TEXT NOT NULL DEFAULT 'whole', artifact TEXT) STRICT;
INSERT INTO "attempts" VALUES(1,1,'build','box','','a020f5fa-8d0d-4259-962b-d5803f26a247','f8d7bbb88405cb7712e921c74c048ac1',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',1798516504028,1798516504037,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(2,2,'build','box','','617b3e79-80ee-402f-a038-cc149adf13e4','395bdf3e3bee19bfc607d4d6e0542ad9',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798516504060,1798516504068,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(3,3,'build','box','','f3a958cf-107a-4037-b2ff-2330ea803129','390f4de0bf7d78db0add7decbf2bd7fe',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',1798516504093,1798516504098,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(4,4,'build','box','','02d1e0b5-cd19-4d40-aebc-22e6c546f239','7e5bd250097b5bba1b8cb5e234a1b963',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798516504115,1798516504118,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(5,5,'build','box','','82942585-5d3b-45ff-a90d-a0d31cf8b089','d1a70cb91d92ca1e63fd35bd1860fc4a',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',1798516504141,1798516504146,1,0,'whole',NULL);
CREATE TABLE cards (
  host_id INTEGER NOT NULL REFERENCES hosts ON DELETE CASCADE,
  uuid TEXT NOT NULL,
  card TEXT NOT NULL,  -- JSON
  state TEXT NOT NULL, lifted_quarantine TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (host_id, uuid)
) STRICT, WITHOUT ROWID;
CREATE TABLE cells (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  combination_id INTEGER NOT NULL REFERENCES combinations,
  "values" TEXT NOT NULL,  -- JSON
  demand TEXT NOT NULL,    -- JSON
  required INTEGER NOT NULL,
  expectations TEXT NOT NULL,  -- JSON
  state TEXT NOT NULL,
  reason TEXT NOT NULL,
  host TEXT NOT NULL DEFAULT '',
  outcome TEXT NOT NULL DEFAULT '{}',  -- JSON; the columns state and reason overrule its own
  expected INTEGER NOT NULL DEFAULT 0,
  broken_expectation TEXT NOT NULL DEFAULT '',
  tests TEXT NOT NULL DEFAULT '{}',         -- JSON
  failed_tests TEXT NOT NULL DEFAULT '[]',  -- JSON
  finished_at_ms INTEGER
, build_key TEXT, build_attempt_id INTEGER, first_run_id INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "cells" VALUES(1,1,1,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":false,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','build-failed','','box','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798516504037,NULL,NULL,1);
INSERT INTO "cells" VALUES(2,2,1,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":false,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','built','there is no test step','box','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"there is no test step","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798516504068,NULL,NULL,2);
INSERT INTO "cells" VALUES(3,3,2,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":false,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','build-failed','','box','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798516504098,NULL,NULL,3);
INSERT INTO "cells" VALUES(4,4,2,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":false,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','built','there is no test step','box','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"there is no test step","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798516504118,NULL,NULL,4);
INSERT INTO "cells" VALUES(5,5,3,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":false,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','build-failed','','box','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"build-failed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798516504146,NULL,NULL,5);
CREATE TABLE combinations (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  "values" TEXT NOT NULL,  -- JSON, sorted, without `needs`
  UNIQUE (project_id, "values")
) STRICT;
INSERT INTO "combinations" VALUES(1,1,'{}');
INSERT INTO "combinations" VALUES(2,2,'{}');
INSERT INTO "combinations" VALUES(3,3,'{}');
CREATE TABLE github_deliveries (
  id TEXT PRIMARY KEY,
  body_sha256 TEXT NOT NULL UNIQUE,  -- the signature does not cover the id
  at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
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
CREATE TABLE hosts (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  agent_id TEXT NOT NULL,
  "release" TEXT NOT NULL,
  inventory TEXT NOT NULL,  -- JSON
  local INTEGER NOT NULL    -- only `archgrid run` has ever used it
, state TEXT NOT NULL DEFAULT 'active') STRICT;
INSERT INTO "hosts" VALUES(1,'box','box','','{"allowed_repositories":["example.test/*"],"allows_forks":false,"carried_builds":"off","driver":{"cards":[],"problem":"","version":""},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{},"toolkits":[],"work_root":""}',0,'active');
CREATE TABLE hosts_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO "hosts_revision" VALUES(-8185118210784031781);
CREATE TABLE latest_cells (
  project_id INTEGER NOT NULL REFERENCES projects,
  local INTEGER NOT NULL,
  ref TEXT NOT NULL,
  combination_id INTEGER NOT NULL REFERENCES combinations,
  only_real INTEGER NOT NULL,
  first_run_id INTEGER NOT NULL,
  cell_id INTEGER NOT NULL REFERENCES cells,
  PRIMARY KEY (project_id, local, ref, combination_id, only_real)
) STRICT, WITHOUT ROWID;
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',1,0,2,2);
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',1,1,1,1);
INSERT INTO "latest_cells" VALUES(2,0,'refs/heads/main',2,0,4,4);
INSERT INTO "latest_cells" VALUES(2,0,'refs/heads/main',2,1,3,3);
INSERT INTO "latest_cells" VALUES(3,0,'refs/heads/main',3,0,5,5);
INSERT INTO "latest_cells" VALUES(3,0,'refs/heads/main',3,1,5,5);
CREATE TABLE log_chunks (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  end_offset INTEGER NOT NULL,
  newlines INTEGER NOT NULL,      -- in the log up to end_offset
  first_error_line INTEGER,       -- likewise
  bytes BLOB NOT NULL,
  UNIQUE (attempt_id, end_offset)
) STRICT;
CREATE TABLE matrices (
  sha256 TEXT PRIMARY KEY,
  matrix_text TEXT NOT NULL
) STRICT;
INSERT INTO "matrices" VALUES('0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211','{"gpus":"0","build":"make"}');
CREATE TABLE notes (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  repository TEXT NOT NULL,  -- normalised
  name TEXT NOT NULL, is_private INTEGER NOT NULL DEFAULT 0,
  UNIQUE (repository, name)
) STRICT;
INSERT INTO "projects" VALUES(1,'example.test/shared','default',1);
INSERT INTO "projects" VALUES(2,'example.test/renamed','default',0);
INSERT INTO "projects" VALUES(3,'example.test/single','default',0);
CREATE TABLE reports (
  id TEXT PRIMARY KEY,
  run_id INTEGER UNIQUE REFERENCES runs ON DELETE SET NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id TEXT NOT NULL UNIQUE,
  project_id INTEGER NOT NULL REFERENCES projects,
  rerun_of INTEGER,      -- the first run of this request, which gives it its place in history
  source TEXT NOT NULL,  -- JSON
  ref TEXT NOT NULL,
  base TEXT NOT NULL,
  pull_request INTEGER,
  dirty INTEGER NOT NULL,
  trust TEXT NOT NULL,
  local INTEGER NOT NULL,
  selection TEXT NOT NULL,  -- JSON
  keys TEXT NOT NULL,       -- JSON
  unchecked TEXT NOT NULL,  -- JSON
  revision INTEGER NOT NULL DEFAULT 1,
  verdict TEXT,
  created_at_ms INTEGER NOT NULL,
  finished_at_ms INTEGER,
  matrix_sha256 TEXT NOT NULL REFERENCES matrices
, updates_branch INTEGER
  GENERATED ALWAYS AS (trust = 'trusted' AND NOT dirty AND pull_request IS NULL) VIRTUAL, workflow_run INTEGER NOT NULL DEFAULT 0, supersedes INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "runs" VALUES(1,'56e8b10a52e2e5df7db7ff8af686f284',1,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"nightly.yml","repository":"https://example.test/shared"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',6,'failed',1798516503981,1798516504037,'0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211',0,0);
INSERT INTO "runs" VALUES(2,'94ba2095bd6d223ca38199ba8fe0c6f3',1,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"archgrid.yml","repository":"https://example.test/shared"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',5,'built',1798516504041,1798516504068,'0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211',0,0);
INSERT INTO "runs" VALUES(3,'7bae41a1dd90d764c759259cfa0ccfd6',2,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"archgrid.yml","repository":"https://example.test/renamed"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',5,'failed',1798516504077,1798516504098,'0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211',0,0);
INSERT INTO "runs" VALUES(4,'1aceac6fd509699645261eabbd258113',2,NULL,'{"digest":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","kind":"commit","matrix_path":"ci/gpu.yml","repository":"https://example.test/renamed"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',5,'built',1798516504101,1798516504118,'0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211',0,0);
INSERT INTO "runs" VALUES(5,'6d630e69df184cecfdf8bf21955fecaa',3,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"nightly.yml","repository":"https://example.test/single"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',5,'failed',1798516504125,1798516504146,'0186e4fdbd0fc7a45b28ad1377e84f45b9d6623bb426b231be3957257a71d211',0,0);
CREATE TABLE sessions (
  sha256 TEXT PRIMARY KEY,
  token_id INTEGER NOT NULL REFERENCES tokens,
  expires_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE test_names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
) STRICT;
CREATE TABLE test_results (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  test_name_id INTEGER NOT NULL,
  status INTEGER NOT NULL,  -- TestStatus
  duration_ms INTEGER NOT NULL,
  cause TEXT,
  message TEXT,
  PRIMARY KEY (attempt_id, test_name_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  sha256 TEXT NOT NULL UNIQUE,
  role TEXT NOT NULL,
  created_at_ms INTEGER NOT NULL
, name TEXT NOT NULL DEFAULT '', scope TEXT NOT NULL DEFAULT '[]', host TEXT NOT NULL DEFAULT '', is_invitation INTEGER NOT NULL DEFAULT 0, credential_id INTEGER REFERENCES tokens, expires_at_ms INTEGER, revoked_at_ms INTEGER) STRICT;
INSERT INTO "tokens" VALUES(1,'cb9917cb4865c251c27b7c96a81208dcdc78a5cebf93b11cefc94b8c4e8b6e24','admin',1798516503890,'','[]','',0,NULL,NULL,NULL);
CREATE INDEX runs_by_project ON runs (project_id, id);
CREATE INDEX cells_by_run ON cells (run_id);
CREATE INDEX cells_under_way ON cells (run_id) WHERE finished_at_ms IS NULL;
CREATE INDEX cells_queued ON cells (run_id, demand) WHERE state = 'queued';
CREATE INDEX attempts_by_cell ON attempts (cell_id);
CREATE INDEX attempts_open ON attempts (claim_id) WHERE finished_at_ms IS NULL;
CREATE INDEX attempts_with_logs ON attempts (finished_at_ms) WHERE NOT is_log_removed;
CREATE INDEX latest_cells_by_cell ON latest_cells (cell_id);
CREATE INDEX runs_under_way ON runs (project_id) WHERE verdict IS NULL;
CREATE INDEX github_reports_open ON github_reports (run_id) WHERE all_sent IN ('', 'pending');
CREATE INDEX github_reports_by_commit ON github_reports (head_commit);
CREATE INDEX attempts_by_claim ON attempts (claim_id);
CREATE INDEX cells_by_build ON cells (run_id, build_key) WHERE build_key IS NOT NULL AND finished_at_ms IS NULL;
CREATE INDEX cells_by_combination ON cells (combination_id, first_run_id);
CREATE TRIGGER place_cell AFTER INSERT ON cells BEGIN
  UPDATE cells SET first_run_id = (SELECT coalesce(rerun_of, id) FROM runs WHERE id = run_id) WHERE id = new.id;
END;
CREATE TRIGGER move_cells AFTER UPDATE OF rerun_of ON runs BEGIN
  UPDATE cells SET first_run_id = coalesce(new.rerun_of, new.id) WHERE run_id = new.id;
END;
CREATE INDEX cells_running ON cells (run_id) WHERE state IN ('building', 'testing');
CREATE TRIGGER hosts_added AFTER INSERT ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER hosts_changed AFTER UPDATE ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER hosts_removed AFTER DELETE ON hosts BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_added AFTER INSERT ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_changed AFTER UPDATE ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
CREATE TRIGGER cards_removed AFTER DELETE ON cards BEGIN UPDATE hosts_revision SET revision = random(); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',5);
INSERT INTO "sqlite_sequence" VALUES('cells',5);
INSERT INTO "sqlite_sequence" VALUES('attempts',5);
COMMIT;
PRAGMA user_version = 6;
