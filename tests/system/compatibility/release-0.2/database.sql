BEGIN TRANSACTION;
CREATE TABLE admin_actions (
  id INTEGER PRIMARY KEY,
  at_ms INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL
) STRICT;
INSERT INTO "admin_actions" VALUES(1,1798557737583,'root on the server''s machine','created token 1: admin, for all projects');
INSERT INTO "admin_actions" VALUES(2,1798557738451,'root on the server''s machine','created token 2: an invitation, for all projects');
INSERT INTO "admin_actions" VALUES(3,1798557738479,'token 2','joined as cluster, which is token 3');
INSERT INTO "admin_actions" VALUES(4,1798557738761,'root on the server''s machine','created token 4: an invitation, for all projects');
INSERT INTO "admin_actions" VALUES(5,1798557738792,'token 4','joined as desk, which is token 5');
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
INSERT INTO "attempts" VALUES(1,1,'build','workstation','sm_89','eae1bd0e-130d-4275-bc36-69da976926a9','6d9bce70e5648e4a5297c4e6307db92b',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737689,1798557737735,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(2,1,'test','workstation','sm_89','eae1bd0e-130d-4275-bc36-69da976926a9','7249cf602f6a55ff162f5e6dabbcf28a',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798557737735,1798557737740,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(3,2,'build','workstation','','800ba303-c43c-491b-9d87-ad7a23271de8','3717a4afb5273f2779e3c94dc130fe1d',1,'{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737744,1798557737750,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(4,3,'build','workstation','sm_89','36ec90b6-1402-498f-8acd-bb712ce8f80e','e50e4260ad25e1eccd2f5f97ea6e2bbc',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737758,1798557737765,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(5,3,'test','workstation','sm_89','36ec90b6-1402-498f-8acd-bb712ce8f80e','66aea8f3a0688e54f4ea81611d3f682a',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"failed","warnings":[]}',1798557737765,1798557737770,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(6,4,'build','workstation','','29bbde8a-b54d-47ab-838f-3f16e6152e04','b5b85f9e6af963e05280640d1082d0b2',1,'{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737773,1798557737779,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(7,5,'build','workstation','sm_89','1f750146-a4c2-496d-8d9b-f2011029dd32','6785a19fcd2f116fc4c103dc9e3ac826',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737787,1798557737793,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(8,5,'test','workstation','sm_89','1f750146-a4c2-496d-8d9b-f2011029dd32','2ef528eb74f215f1fb1b014ad923c704',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798557737793,1798557737798,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(9,6,'build','workstation','','ee8c0c97-06ab-444f-b262-a6efc10174b3','729513206d339fc15d780f5483a3e445',1,'{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737801,1798557737806,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(10,7,'build','workstation','sm_89','0a2c5dd1-7d85-42cb-b8a2-84e2706a1afc','f06cede8e2f17cfabb55816e55db3d5e',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737815,1798557737820,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(11,7,'test','workstation','sm_89','0a2c5dd1-7d85-42cb-b8a2-84e2706a1afc','28e8737de2f688ab7d356a3d282fe378',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798557737820,1798557737825,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(12,8,'build','workstation','','10cea99d-47d2-4966-a405-c395b06f782a','afcc2ee308c1459d17633a49fd91dc4f',1,'{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737828,1798557737834,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(13,9,'build','workstation','sm_89','ea3e1256-26cc-4f64-b83c-3915f49f7082','9c8656159a951a5801f3d3518ad3db6f',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737842,1798557737847,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(14,9,'test','workstation','sm_89','ea3e1256-26cc-4f64-b83c-3915f49f7082','3f6ed58308e886f60c778b247eb345a4',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798557737847,1798557737852,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(15,10,'build','workstation','','e16a1310-861b-46aa-8f6e-eee9b33e51e1','8e22dee893b22dcba7fc85e473b99aa2',1,'{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737855,1798557737859,1,0,'whole',NULL);
INSERT INTO "attempts" VALUES(16,13,'build','builder','','07cc011b-4419-42c4-a778-9ec27ed87bda','0ebdcf1ea7ab59be140598d6237c8832',1,'{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557737882,1798557737891,1,0,'build','{"archive":{"bytes":20,"sha256":"aa478686508c059476d2e2680680a567156f880eb6e7275521288f969af48a07","unpacked_bytes":0},"folder":"/var/tmp/archgrid-0123456789abcdef","record":{"device_files":[],"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"libraries":{},"linked_files":[],"programs":[],"unresolved":[],"warnings":[]}}');
INSERT INTO "attempts" VALUES(17,13,'test','laptop','sm_89','de69ba1e-789a-4db7-891a-56f73d98798b','d68c9008208fb0a5d5dfdec9d7043f0b',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"laptop lacks libfoo.so.1","state":"unavailable","warnings":[]}',1798557737896,1798557737901,1,0,'test',NULL);
INSERT INTO "attempts" VALUES(18,14,'test','a contributor''s machine','','1eba9db266a17baab3f61d8106e9038d','ab41bdbd91b3496400f2a5b31957a359',1,'{"cause":null,"evidence":{"arch":"","artifact":"8cdf57db3fef22cd4e461717aa17ed232411cf4a1d0065af7b284d6f04da006b","binaries":[],"cards":[],"driver":"","host_compiler":"gcc 12.2.0 (/usr/bin/g++)","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',1798557738413,1798557738413,NULL,0,'test',NULL);
INSERT INTO "attempts" VALUES(19,15,'build','cluster','','1499233ee81cf90d12ba91b3f06eabf3','0b146aedc15bb73525dc3d0838a0d850',0,NULL,1798557738624,NULL,3,0,'whole',NULL);
INSERT INTO "attempts" VALUES(20,15,'test','cluster','','1499233ee81cf90d12ba91b3f06eabf3','55e9660012f5d83aa8733548bad97a6d',0,NULL,NULL,NULL,3,0,'whole',NULL);
INSERT INTO "attempts" VALUES(21,16,'build','desk','','ae4820b25ee625eeb6bebf391b2f095c','b52bb5d3b016c1f092159cb13ddff8be',1,'{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"gcc 12.2.0 (/usr/bin/g++)","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"built","warnings":[]}',1798557739008,1798557739141,5,0,'whole',NULL);
INSERT INTO "attempts" VALUES(22,16,'test','desk','','ae4820b25ee625eeb6bebf391b2f095c','4c1a1d5c7a72dc377d9df6adad51ada9',0,NULL,1798557739141,NULL,5,0,'whole',NULL);
CREATE TABLE cards (
  host_id INTEGER NOT NULL REFERENCES hosts ON DELETE CASCADE,
  uuid TEXT NOT NULL,
  card TEXT NOT NULL,  -- JSON
  state TEXT NOT NULL, lifted_quarantine TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (host_id, uuid)
) STRICT, WITHOUT ROWID;
INSERT INTO "cards" VALUES(1,'GPU-1','{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}','ready','');
INSERT INTO "cards" VALUES(3,'GPU-1','{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}','ready','');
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
INSERT INTO "cells" VALUES(1,1,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','passed','','workstation','{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798557737741,NULL,NULL,1);
INSERT INTO "cells" VALUES(2,1,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','built','no host has an sm_120 card','workstation','{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"no host has an sm_120 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737750,NULL,NULL,1);
INSERT INTO "cells" VALUES(3,2,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','failed','','workstation','{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"failed","warnings":[]}',0,'','{"failed":1,"flaky":0,"passed":0,"skipped":0}','["solves"]',1798557737770,NULL,NULL,2);
INSERT INTO "cells" VALUES(4,2,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','built','no host has an sm_120 card','workstation','{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"no host has an sm_120 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737779,NULL,NULL,2);
INSERT INTO "cells" VALUES(5,3,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','passed','','workstation','{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798557737798,NULL,NULL,1);
INSERT INTO "cells" VALUES(6,3,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','built','no host has an sm_120 card','workstation','{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"no host has an sm_120 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737806,NULL,NULL,1);
INSERT INTO "cells" VALUES(7,4,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','passed','','workstation','{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798557737825,NULL,NULL,4);
INSERT INTO "cells" VALUES(8,4,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','built','no host has an sm_120 card','workstation','{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"no host has an sm_120 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737834,NULL,NULL,4);
INSERT INTO "cells" VALUES(9,5,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','passed','','workstation','{"cause":null,"evidence":{"arch":"sm_89","artifact":"","binaries":[],"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"driver":"580.65.06","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798557737852,NULL,NULL,5);
INSERT INTO "cells" VALUES(10,5,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','built','no host has an sm_120 card','workstation','{"cause":null,"evidence":{"arch":"sm_120","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":"12.8.93"},"excerpt":[],"fix":"","reason":"no host has an sm_120 card","state":"built","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737859,NULL,NULL,5);
INSERT INTO "cells" VALUES(11,6,1,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":null,"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','cancelled','the run was cancelled','','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"the run was cancelled","state":"cancelled","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737867,NULL,NULL,6);
INSERT INTO "cells" VALUES(12,6,2,'{"arch":"sm_120","toolkit":"12.8"}','{"arch":"sm_120","build":null,"driver":"","gpu":"sm_120","gpus":1,"has_tests":true,"is_carried":false,"needs":[],"toolkit":"12.8"}',0,'[]','cancelled','the run was cancelled','','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"the run was cancelled","state":"cancelled","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',1798557737868,NULL,NULL,6);
INSERT INTO "cells" VALUES(13,7,3,'{"arch":"sm_89","toolkit":"12.8"}','{"arch":"sm_89","build":{"lacks":{"laptop":"lacks libfoo.so.1"},"toolkit":"12.8.93","work_root":"/var/tmp"},"driver":"","gpu":"sm_89","gpus":1,"has_tests":true,"is_carried":true,"needs":[],"toolkit":"12.8"}',0,'[]','queued','waiting for its turn on workstation','','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"waiting for another try: laptop lacks libfoo.so.1","state":"queued","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',NULL,'[{"arch":"sm_89","toolkit":"12.8"},[]]',16,7);
INSERT INTO "cells" VALUES(14,8,4,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":true,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','passed','','a contributor''s machine','{"cause":null,"evidence":{"arch":"","artifact":"8cdf57db3fef22cd4e461717aa17ed232411cf4a1d0065af7b284d6f04da006b","binaries":[],"cards":[],"driver":"","host_compiler":"gcc 12.2.0 (/usr/bin/g++)","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"passed","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":1,"skipped":0}','[]',1798557738413,NULL,NULL,8);
INSERT INTO "cells" VALUES(15,9,5,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":true,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','building','','cluster','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"building","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',NULL,NULL,NULL,9);
INSERT INTO "cells" VALUES(16,10,6,'{}','{"arch":"","build":null,"driver":"","gpu":"any","gpus":0,"has_tests":true,"is_carried":false,"needs":[],"toolkit":""}',0,'[]','testing','','desk','{"cause":null,"evidence":{"arch":"","artifact":"","binaries":[],"cards":[],"driver":"","host_compiler":"gcc 12.2.0 (/usr/bin/g++)","jit":false,"libraries":[],"nvcc":"","reused_build_at_ms":null,"toolkit":""},"excerpt":[],"fix":"","reason":"","state":"testing","warnings":[]}',0,'','{"failed":0,"flaky":0,"passed":0,"skipped":0}','[]',NULL,NULL,NULL,10);
CREATE TABLE combinations (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  "values" TEXT NOT NULL,  -- JSON, sorted, without `needs`
  UNIQUE (project_id, "values")
) STRICT;
INSERT INTO "combinations" VALUES(1,1,'{"arch":"sm_89","toolkit":"12.8"}');
INSERT INTO "combinations" VALUES(2,1,'{"arch":"sm_120","toolkit":"12.8"}');
INSERT INTO "combinations" VALUES(3,2,'{"arch":"sm_89","toolkit":"12.8"}');
INSERT INTO "combinations" VALUES(4,3,'{}');
INSERT INTO "combinations" VALUES(5,4,'{}');
INSERT INTO "combinations" VALUES(6,5,'{}');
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
INSERT INTO "hosts" VALUES(1,'workstation','workstation','','{"allowed_repositories":["example.test/*"],"allows_forks":false,"carried_builds":"all","driver":{"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"problem":"","version":"580.65.06"},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{},"toolkits":[{"capabilities":["sm_89","sm_120"],"cuquantum_root":"","cutensor_root":"","libraries":[],"library_folders":[],"nvcc":"/opt/cuda/bin/nvcc","origin":"","root":"/opt/cuda","version":"12.8.93"}],"work_root":"/var/tmp"}',0,'active');
INSERT INTO "hosts" VALUES(2,'builder','builder','','{"allowed_repositories":["example.test/*"],"allows_forks":false,"carried_builds":"all","driver":{"cards":[],"problem":"","version":""},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{},"toolkits":[{"capabilities":["sm_89","sm_120"],"cuquantum_root":"","cutensor_root":"","libraries":[],"library_folders":[],"nvcc":"/opt/cuda/bin/nvcc","origin":"","root":"/opt/cuda","version":"12.8.93"}],"work_root":"/var/tmp"}',0,'active');
INSERT INTO "hosts" VALUES(3,'laptop','laptop','','{"allowed_repositories":["example.test/*"],"allows_forks":false,"carried_builds":"all","driver":{"cards":[{"access_files":[],"capability":"sm_89","device_file":"","memory_mib":0,"name":"NVIDIA GeForce RTX 4090","parent_uuid":"","uuid":"GPU-1"}],"problem":"","version":"580.65.06"},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{},"toolkits":[],"work_root":"/var/tmp"}',0,'active');
INSERT INTO "hosts" VALUES(4,'cluster','44853deb87c4ee7de62f765be8428e87','0.2.0','{"allowed_repositories":["file:///tmp/archgrid-recording/cluster-project"],"allows_forks":false,"carried_builds":"projects","driver":{"cards":[],"problem":"","version":""},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{"builtin:kernels":"37d67097b62b030b88a3817df1e297e6a614bb06c5d6249e7bd59a73e17e21a3"},"toolkits":[],"work_root":"/tmp/archgrid-recording/work"}',0,'active');
INSERT INTO "hosts" VALUES(5,'desk','6b9fe5b77603b6c2be78cc20dd89a226','0.2.0','{"allowed_repositories":["file:///tmp/archgrid-recording/desk-project"],"allows_forks":false,"carried_builds":"projects","driver":{"cards":[],"problem":"","version":""},"labels":[],"problem":"","quarantines":[],"scope":[],"suites":{"builtin:kernels":"37d67097b62b030b88a3817df1e297e6a614bb06c5d6249e7bd59a73e17e21a3"},"toolkits":[],"work_root":"/tmp/archgrid-recording/work"}',0,'active');
CREATE TABLE hosts_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO "hosts_revision" VALUES(3195780225659471164);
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
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',1,0,2,3);
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',1,1,2,3);
INSERT INTO "latest_cells" VALUES(1,0,'refs/heads/main',2,0,2,4);
CREATE TABLE log_chunks (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  end_offset INTEGER NOT NULL,
  newlines INTEGER NOT NULL,      -- in the log up to end_offset
  first_error_line INTEGER,       -- likewise
  bytes BLOB NOT NULL,
  UNIQUE (attempt_id, end_offset)
) STRICT;
INSERT INTO "log_chunks" VALUES(1,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(2,13,1,NULL,X'6974206973207061737365640A');
INSERT INTO "log_chunks" VALUES(3,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(4,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(5,13,1,NULL,X'6974206973206661696C65640A');
INSERT INTO "log_chunks" VALUES(6,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(7,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(8,13,1,NULL,X'6974206973207061737365640A');
INSERT INTO "log_chunks" VALUES(9,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(10,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(11,13,1,NULL,X'6974206973207061737365640A');
INSERT INTO "log_chunks" VALUES(12,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(13,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(14,13,1,NULL,X'6974206973207061737365640A');
INSERT INTO "log_chunks" VALUES(15,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(16,12,1,NULL,X'6974206973206275696C740A');
INSERT INTO "log_chunks" VALUES(17,18,1,NULL,X'697420697320756E617661696C61626C650A');
INSERT INTO "log_chunks" VALUES(18,71,3,NULL,X'5B61726368677269645D20737465703A20746573740A34320A5B61726368677269645D2074686520737465702027746573742720657869746564207769746820636F646520300A');
INSERT INTO "log_chunks" VALUES(22,22,1,NULL,X'5B61726368677269645D20737465703A20746573740A');
CREATE TABLE matrices (
  sha256 TEXT PRIMARY KEY,
  matrix_text TEXT NOT NULL
) STRICT;
INSERT INTO "matrices" VALUES('520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3','{"matrix":{"arch":["sm_89","sm_120"],"toolkit":["12.8"]},"build":"make","test":"make check"}');
INSERT INTO "matrices" VALUES('af21126723144f8af1702ac6367ba058ab97832e2fcac749a850dcb2eee487ac','{"matrix":{"arch":["sm_89"],"toolkit":["12.8"]},"build":"make","test":"make check","carry":["build"]}');
INSERT INTO "matrices" VALUES('485926ecac8ecd4620e5f9deebc3b81e6b78288346ea2dd11333e57c24313e95','{"gpus":"0","build":"echo 42 > answer","test":"grep -x 42 answer","carry":["answer"]}');
INSERT INTO "matrices" VALUES('6b4ac9e32f98be5630d05985bf4abeb79d708e2980785a56b9fa21b6faa9901c','{"gpus":"0","build":"touch built","test":"test -e built"}');
INSERT INTO "matrices" VALUES('0323ae5501f2247dfd86711d2d1d579bb3ffeb9f3b34ff5af1acae983581c009','{"gpus":"0","test":"touch /tmp/archgrid-recording/started; until [ -e /tmp/archgrid-recording/go ]; do sleep 0.1; done; echo the last line"}');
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
INSERT INTO "projects" VALUES(1,'example.test/solver','default',0);
INSERT INTO "projects" VALUES(2,'example.test/carried','default',0);
INSERT INTO "projects" VALUES(3,'file:///tmp/archgrid-recording/bundled','default',0);
INSERT INTO "projects" VALUES(4,'file:///tmp/archgrid-recording/cluster-project','default',0);
INSERT INTO "projects" VALUES(5,'file:///tmp/archgrid-recording/desk-project','default',0);
CREATE TABLE reports (
  id TEXT PRIMARY KEY,
  run_id INTEGER UNIQUE REFERENCES runs ON DELETE SET NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "reports" VALUES('95e8d99f7fe72efa06fd9ca3ac09a769',8);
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
INSERT INTO "runs" VALUES(1,'83785b5a78d06e0f939b3b7777599a55',1,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,'passed',1798557737682,1798557737750,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(2,'a7cf8fcc42916df0ccc79fe3dc69f1d2',1,NULL,'{"digest":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,'failed',1798557737754,1798557737779,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(3,'1fbe65a994f6c4244ba2fb188b95d0ae',1,1,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,'passed',1798557737783,1798557737806,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(4,'421ae387747a70a6953030c383bd6cd3',1,NULL,'{"digest":"cccccccccccccccccccccccccccccccccccccccc","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/pull/7/merge','main',7,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,'passed',1798557737810,1798557737834,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(5,'fbf6d9f1c9cf8e94215b2d0e40c96901',1,NULL,'{"digest":"cccccccccccccccccccccccccccccccccccccccc","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,1,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,'passed',1798557737837,1798557737860,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(6,'bd82f8310de2efb307bfc6a4355ffae9',1,NULL,'{"digest":"dddddddddddddddddddddddddddddddddddddddd","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/solver"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',6,'incomplete',1798557737863,1798557737868,'520b18109bbd5e87fd12169274f329f3e8e7ec7550e35c1a88db330a4c0783b3',0,0);
INSERT INTO "runs" VALUES(7,'083cdfbac5b97cff4afcb4c26a66808a',2,NULL,'{"digest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","kind":"commit","matrix_path":"ci.yml","repository":"https://example.test/carried"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','["arch","toolkit"]','[]',9,NULL,1798557737877,NULL,'af21126723144f8af1702ac6367ba058ab97832e2fcac749a850dcb2eee487ac',0,0);
INSERT INTO "runs" VALUES(8,'5db2325a9e9571c6397352553b1f6593',3,NULL,'{"digest":"e1de6ae73f37c757e6cb66bb5dac5cb7d38e61c1","kind":"commit","matrix_path":"archgrid.yml","repository":"file:///tmp/archgrid-recording/bundled"}','refs/heads/main','',NULL,0,'contributed',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',2,'passed',1798557738412,1798557738413,'485926ecac8ecd4620e5f9deebc3b81e6b78288346ea2dd11333e57c24313e95',0,0);
INSERT INTO "runs" VALUES(9,'c7b290de01c140f3b456b5367ee951f7',4,NULL,'{"digest":"3e568f7feb048ac700bb1765cb006fc5278af0fb","kind":"commit","matrix_path":"archgrid.yml","repository":"file:///tmp/archgrid-recording/cluster-project"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',4,NULL,1798557738620,NULL,'6b4ac9e32f98be5630d05985bf4abeb79d708e2980785a56b9fa21b6faa9901c',0,0);
INSERT INTO "runs" VALUES(10,'90b1547fc1d18cca5af5d4f930652170',5,NULL,'{"digest":"cadc38d40436795d9cb842f2bcb11ed5cccb2280","kind":"commit","matrix_path":"archgrid.yml","repository":"file:///tmp/archgrid-recording/desk-project"}','refs/heads/main','',NULL,0,'trusted',0,'{"arch":"","no_reuse":false,"only":[],"subset":""}','[]','[]',5,NULL,1798557739003,NULL,'0323ae5501f2247dfd86711d2d1d579bb3ffeb9f3b34ff5af1acae983581c009',0,0);
CREATE TABLE sessions (
  sha256 TEXT PRIMARY KEY,
  token_id INTEGER NOT NULL REFERENCES tokens,
  expires_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE test_names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO "test_names" VALUES(1,'solves');
INSERT INTO "test_names" VALUES(2,'test');
CREATE TABLE test_results (
  attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
  test_name_id INTEGER NOT NULL,
  status INTEGER NOT NULL,  -- TestStatus
  duration_ms INTEGER NOT NULL,
  cause TEXT,
  message TEXT,
  PRIMARY KEY (attempt_id, test_name_id)
) STRICT, WITHOUT ROWID;
INSERT INTO "test_results" VALUES(2,1,5,7,NULL,NULL);
INSERT INTO "test_results" VALUES(5,1,2,7,NULL,NULL);
INSERT INTO "test_results" VALUES(8,1,5,7,NULL,NULL);
INSERT INTO "test_results" VALUES(11,1,5,7,NULL,NULL);
INSERT INTO "test_results" VALUES(14,1,5,7,NULL,NULL);
INSERT INTO "test_results" VALUES(18,2,5,72,NULL,NULL);
CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  sha256 TEXT NOT NULL UNIQUE,
  role TEXT NOT NULL,
  created_at_ms INTEGER NOT NULL
, name TEXT NOT NULL DEFAULT '', scope TEXT NOT NULL DEFAULT '[]', host TEXT NOT NULL DEFAULT '', is_invitation INTEGER NOT NULL DEFAULT 0, credential_id INTEGER REFERENCES tokens, expires_at_ms INTEGER, revoked_at_ms INTEGER) STRICT;
INSERT INTO "tokens" VALUES(1,'1d895eec838507dbe3743d46306ae897461e580c45e8c32859757acbe635eecb','admin',1798557737582,'','[]','',0,NULL,NULL,NULL);
INSERT INTO "tokens" VALUES(2,'e149993899e77e6d94b90b86c86b2a903556012fc40838bee8a85546bd626f09','agent',1798557738450,'','[]','',1,3,1798561338438,NULL);
INSERT INTO "tokens" VALUES(3,'213205b8c52d7d4de0160c492f10ec2c10f8de010d7b7a5c10e5db0e00330588','agent',1798557738479,'cluster','[]','cluster',0,NULL,NULL,NULL);
INSERT INTO "tokens" VALUES(4,'37ae6d7d9c80da1a961b7c9220cc7524c5b8d5db94ac24052ee79edc6871105f','agent',1798557738761,'','[]','',1,5,1798561338752,NULL);
INSERT INTO "tokens" VALUES(5,'15e16243ef0fda1b8f1038e0f30b4d627a611db0ffacdb2b1be3a369ee5f3aef','agent',1798557738792,'desk','[]','desk',0,NULL,NULL,NULL);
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
INSERT INTO "sqlite_sequence" VALUES('runs',10);
INSERT INTO "sqlite_sequence" VALUES('cells',16);
INSERT INTO "sqlite_sequence" VALUES('attempts',22);
COMMIT;
PRAGMA user_version = 6;
