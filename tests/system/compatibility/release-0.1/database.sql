BEGIN TRANSACTION;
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
) STRICT;
INSERT INTO "attempts" VALUES(1,1,'build','box','','1','f4acd9c165792b7913cd647c3d163407',1,'{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":""},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798283262967,1798283263000);
INSERT INTO "attempts" VALUES(2,2,'build','box','sm_90','2','e45466b235b8f77d711d689399e2aaa1',1,'{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":""},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798283263002,1798283263006);
INSERT INTO "attempts" VALUES(3,2,'test','box','sm_90','2','dec1560b0b99563963d9f8e9cc69d4dc',1,'{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[{"capability":"sm_90","memory_mib":81559,"name":"NVIDIA H100","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":"13.0.88"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798283263006,1798283263008);
INSERT INTO "attempts" VALUES(4,3,'build','box','','3','87eaee62903d30a18c06ccedfa696751',0,NULL,1798283263013,NULL);
CREATE TABLE cards (
  host_id INTEGER NOT NULL REFERENCES hosts ON DELETE CASCADE,
  uuid TEXT NOT NULL,
  card TEXT NOT NULL,  -- JSON
  state TEXT NOT NULL,
  PRIMARY KEY (host_id, uuid)
) STRICT, WITHOUT ROWID;
INSERT INTO "cards" VALUES(1,'GPU-1','{"capability":"sm_90","memory_mib":81559,"name":"NVIDIA H100","uuid":"GPU-1"}','ready');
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
) STRICT;
INSERT INTO "cells" VALUES(1,1,1,'{"arch":"sm_89"}','{"arch":"sm_89","driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"needs":[],"toolkit":""}',0,'[]','built','no host has an sm_89 card','box','{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":""},"excerpt":[],"fix":"","reason":"no host has an sm_89 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798283263000);
INSERT INTO "cells" VALUES(2,1,2,'{"arch":"sm_90"}','{"arch":"sm_90","driver":"","gpu":"sm_90","gpus":1,"has_tests":true,"needs":[],"toolkit":""}',0,'[]','passed','','box','{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[{"capability":"sm_90","memory_mib":81559,"name":"NVIDIA H100","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":"13.0.88"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798283263008);
INSERT INTO "cells" VALUES(3,2,3,'{"size":"1"}','{"arch":"","driver":"","gpu":"any","gpus":0,"has_tests":false,"needs":[],"toolkit":""}',0,'[]','building','','box','{"cause":null,"evidence":{"arch":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","toolkit":""},"excerpt":[],"fix":"","reason":"","state":"building","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',NULL);
INSERT INTO "cells" VALUES(4,2,4,'{"size":"2"}','{"arch":"","driver":"","gpu":"any","gpus":0,"has_tests":false,"needs":[],"toolkit":""}',0,'[]','queued','waiting for its turn on box','','{}',0,'','{}','[]',NULL);
CREATE TABLE combinations (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  "values" TEXT NOT NULL,  -- JSON, sorted, without `needs`
  UNIQUE (project_id, "values")
) STRICT;
INSERT INTO "combinations" VALUES(1,1,'{"arch":"sm_89"}');
INSERT INTO "combinations" VALUES(2,1,'{"arch":"sm_90"}');
INSERT INTO "combinations" VALUES(3,1,'{"size":"1"}');
INSERT INTO "combinations" VALUES(4,1,'{"size":"2"}');
CREATE TABLE hosts (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  agent_id TEXT NOT NULL,
  "release" TEXT NOT NULL,
  inventory TEXT NOT NULL,  -- JSON
  local INTEGER NOT NULL    -- only `archgrid run` has ever used it
) STRICT;
INSERT INTO "hosts" VALUES(1,'box','box','0.1.0','{"allowed_repositories":["example.test/*"],"driver":{"cards":[{"capability":"sm_90","memory_mib":81559,"name":"NVIDIA H100","uuid":"GPU-1"}],"problem":"","version":"580.65.06"},"labels":[],"suites":{},"toolkits":[{"capabilities":["sm_89","sm_90"],"cuquantum_root":"","cutensor_root":"","libraries":[],"library_folders":[],"nvcc":"","origin":"","root":"","version":"13.0.88"}]}',0);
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
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',1,0,1,1);
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',2,0,1,2);
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',2,1,1,2);
CREATE TABLE log_chunks (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  end_offset INTEGER NOT NULL,
  newlines INTEGER NOT NULL,      -- in the log up to end_offset
  first_error_line INTEGER,       -- likewise
  bytes BLOB NOT NULL,
  UNIQUE (attempt_id, end_offset)
) STRICT;
INSERT INTO "log_chunks" VALUES(1,9,1,NULL,X'636F6D70696C65640A');
INSERT INTO "log_chunks" VALUES(2,9,1,NULL,X'636F6D70696C65640A');
CREATE TABLE matrices (
  sha256 TEXT PRIMARY KEY,
  matrix_text TEXT NOT NULL
) STRICT;
INSERT INTO "matrices" VALUES('bc9206d179896e9e62773f46dc98c1b087217a9b934a07738eb1e919386f6c58','{"name":"solver","matrix":{"arch":["sm_89","sm_90"]},"build":"make","test":"make check"}');
INSERT INTO "matrices" VALUES('314d6a5b17d070d2e77e9b58583c5cac3cb9cc9b26a410d8e060b38627d6511b','{"name":"solver","gpus":"0","matrix":{"size":["1","2"]},"build":"make"}');
CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  repository TEXT NOT NULL,  -- normalised
  name TEXT NOT NULL,
  UNIQUE (repository, name)
) STRICT;
INSERT INTO "projects" VALUES(1,'example.test/solver','solver');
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
) STRICT;
INSERT INTO "runs" VALUES(1,'f3b0a26a57af9e8b7512dacbb30d1efa',1,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"archgrid.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","only":[],"subset":""}','["arch"]','[]',9,'passed',1798283262962,1798283263008,'bc9206d179896e9e62773f46dc98c1b087217a9b934a07738eb1e919386f6c58');
INSERT INTO "runs" VALUES(2,'7bdff830c46496728938fc7b66e8e737',1,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"archgrid.yml","repository":"https://example.test/solver"}','refs/heads/main','',3,0,'trusted',0,'{"arch":"","only":[],"subset":""}','["size"]','[]',4,NULL,1798283263010,NULL,'314d6a5b17d070d2e77e9b58583c5cac3cb9cc9b26a410d8e060b38627d6511b');
CREATE TABLE test_names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO "test_names" VALUES(1,'Svd.Square');
CREATE TABLE test_results (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  test_name_id INTEGER NOT NULL,
  status INTEGER NOT NULL,  -- TestStatus
  duration_ms INTEGER NOT NULL,
  cause TEXT,
  message TEXT,
  PRIMARY KEY (attempt_id, test_name_id)
) STRICT, WITHOUT ROWID;
INSERT INTO "test_results" VALUES(3,1,5,7,NULL,NULL);
CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  sha256 TEXT NOT NULL UNIQUE,
  role TEXT NOT NULL,
  created_at_ms INTEGER NOT NULL
) STRICT;
INSERT INTO "tokens" VALUES(1,'6e15dcc59a16accefb99fd0add8166252638322386cec5571e083701f941beb8','admin',1798283262877);
INSERT INTO "tokens" VALUES(2,'0cb26a2b329c7b3fe959051312b177b2854b8345cdfb3f26cc487703c7e3bb9f','agent',1798283262942);
CREATE INDEX runs_by_project ON runs (project_id, id);
CREATE INDEX cells_by_run ON cells (run_id);
CREATE INDEX cells_by_combination ON cells (combination_id);
CREATE INDEX cells_under_way ON cells (run_id) WHERE finished_at_ms IS NULL;
CREATE INDEX cells_queued ON cells (run_id, demand) WHERE state = 'queued';
CREATE INDEX attempts_by_cell ON attempts (cell_id);
CREATE INDEX attempts_open ON attempts (claim_id) WHERE finished_at_ms IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',2);
INSERT INTO "sqlite_sequence" VALUES('cells',4);
INSERT INTO "sqlite_sequence" VALUES('attempts',4);
COMMIT;
PRAGMA user_version = 1;
