BEGIN TRANSACTION;
CREATE TABLE cases (
    lookup TEXT NOT NULL, number INTEGER PRIMARY KEY, origin INTEGER NOT NULL, written_by INTEGER NOT NULL,
    id TEXT NOT NULL, reported TEXT, finished TEXT,
    workshop TEXT NOT NULL, asset TEXT NOT NULL, asset_name TEXT NOT NULL, model TEXT NOT NULL,
    work_type TEXT NOT NULL, code TEXT NOT NULL, category TEXT NOT NULL,
    symptom TEXT NOT NULL, "check" TEXT NOT NULL, cause TEXT NOT NULL, repair TEXT NOT NULL,
    narrative TEXT NOT NULL, spares TEXT NOT NULL, downtime_hours REAL, cost REAL,
    other TEXT NOT NULL, file TEXT NOT NULL, "row" INTEGER NOT NULL,
    recorded_by TEXT NOT NULL, in_vain INTEGER NOT NULL, "like" INTEGER NOT NULL
);
INSERT INTO "cases" VALUES('wo-1',1,1,3,'WO-1','2024-03-01T08:30:00',NULL,'一车间','VM-01','','VMC850','','E101','机械','','','轴承磨损','','','',NULL,NULL,'[["班次", "夜"]]','',0,'',0,0);
INSERT INTO "cases" VALUES('wo-2',2,1,1,'WO-2',NULL,NULL,'一车间','VM-02','','VMC850','','E101','','','','主轴轴承坏','','','',NULL,NULL,'[]','',0,'',0,0);
INSERT INTO "cases" VALUES('wo-3',3,1,1,'WO-3',NULL,NULL,'','','','','','E101','','','','belt slack','','','',NULL,NULL,'[]','',0,'',0,0);
INSERT INTO "cases" VALUES('r-1',4,0,0,'R-1',NULL,NULL,'','','','','','','','','','','','','',NULL,NULL,'[]','',0,'web:ann',1,1);
CREATE TABLE codes (
    lookup TEXT NOT NULL, written_by INTEGER NOT NULL,
    code TEXT NOT NULL, meaning TEXT NOT NULL, model TEXT NOT NULL, cause TEXT NOT NULL, repair TEXT NOT NULL,
    PRIMARY KEY (lookup, model)
) WITHOUT ROWID;
INSERT INTO "codes" VALUES('E101',2,'E101','过载','','','');
CREATE TABLE graph (stamp TEXT NOT NULL);
INSERT INTO "graph" VALUES('first');
CREATE TABLE imports (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- sqlite_sequence remembers the numbers of undone imports
    time TEXT NOT NULL, files TEXT NOT NULL, added INTEGER NOT NULL, updated INTEGER NOT NULL, builds_on TEXT NOT NULL
);
INSERT INTO "imports" VALUES(1,'2024-03-01T08:30:00','["维修记录.csv", "codes.csv"]',3,0,'[]');
INSERT INTO "imports" VALUES(2,'2024-03-01T08:30:00','["维修记录.csv", "codes.csv"]',1,0,'[1]');
INSERT INTO "imports" VALUES(3,'2024-03-01T08:30:00','["维修记录.csv", "codes.csv"]',1,0,'[1, 2]');
CREATE TABLE links (
    number INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL, node INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (number, position)
) WITHOUT ROWID;
INSERT INTO "links" VALUES(1,1,'symptom',1823910229231726221,'主轴有异响');
INSERT INTO "links" VALUES(1,2,'check',2753184355856085265,'测量游隙');
INSERT INTO "links" VALUES(1,4,'cause',5247741845085969326,'轴承磨损');
INSERT INTO "links" VALUES(2,0,'repair',435811512747014365,'换轴承');
INSERT INTO "links" VALUES(2,3,'cause',5247741845085969326,'主轴轴承坏');
INSERT INTO "links" VALUES(3,5,'cause',5913183689877021243,'left belt slack');
CREATE TABLE nodes (
    position INTEGER PRIMARY KEY, lookup TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, cases INTEGER NOT NULL, about TEXT NOT NULL
);
INSERT INTO "nodes" VALUES(435811512747014365,'r:replace','repair','r:replace','更换轴承',2,'[]');
INSERT INTO "nodes" VALUES(1823910229231726221,'s:noise','symptom','s:noise','主轴异响',2,'[["part", "spindle", "主轴"]]');
INSERT INTO "nodes" VALUES(1921384930559410865,'r:align','repair','r:align','校正',1,'[]');
INSERT INTO "nodes" VALUES(2753184355856085265,'k:play','check','k:play','测量游隙',1,'[]');
INSERT INTO "nodes" VALUES(4805487437730650210,'r:grease','repair','r:grease','加润滑脂',1,'[]');
INSERT INTO "nodes" VALUES(5247741845085969326,'c:bearing','cause','c:bearing','轴承磨损',2,'[["part", "bearing", "轴承"]]');
INSERT INTO "nodes" VALUES(5913183689877021243,'c:belt','cause','c:belt','belt slack',1,'[]');
INSERT INTO "nodes" VALUES(6426815862236478519,'s:heat','symptom','s:heat','温度高',1,'[["signal", "heat", "温度"], ["part", "spindle", "主轴"]]');
CREATE TABLE raised (lookup TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (lookup, number)) WITHOUT ROWID;
INSERT INTO "raised" VALUES('E101',1);
INSERT INTO "raised" VALUES('E101',2);
INSERT INTO "raised" VALUES('E101',3);
CREATE TABLE raised_codes (lookup TEXT PRIMARY KEY, code TEXT NOT NULL, cases INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "raised_codes" VALUES('E101','E101',3);
CREATE TABLE rankings (
    ranking TEXT NOT NULL,  -- the 'repairs' or 'symptoms' of a cause, or the 'causes' of a code
    owner TEXT NOT NULL, rank INTEGER NOT NULL, node INTEGER NOT NULL, cases INTEGER NOT NULL, examples TEXT NOT NULL,
    PRIMARY KEY (ranking, owner, rank)
) WITHOUT ROWID;
INSERT INTO "rankings" VALUES('causes','E101',0,5247741845085969326,2,'[2, 1]');
INSERT INTO "rankings" VALUES('causes','E101',1,5913183689877021243,1,'[3]');
INSERT INTO "rankings" VALUES('repairs','c:bearing',0,435811512747014365,2,'[1, 2]');
INSERT INTO "rankings" VALUES('repairs','c:bearing',1,1921384930559410865,1,'[]');
INSERT INTO "rankings" VALUES('repairs','c:bearing',2,4805487437730650210,1,'[1]');
INSERT INTO "rankings" VALUES('symptoms','c:bearing',0,1823910229231726221,2,'[2, 1]');
INSERT INTO "rankings" VALUES('symptoms','c:bearing',1,6426815862236478519,1,'[2]');
CREATE TABLE replaced_cases(
  replaced_by,
  lookup TEXT,
  number INT,
  origin INT,
  written_by INT,
  id TEXT,
  reported TEXT,
  finished TEXT,
  workshop TEXT,
  asset TEXT,
  asset_name TEXT,
  model TEXT,
  work_type TEXT,
  code TEXT,
  category TEXT,
  symptom TEXT,
  "check" TEXT,
  cause TEXT,
  repair TEXT,
  narrative TEXT,
  spares TEXT,
  downtime_hours REAL,
  cost REAL,
  other TEXT,
  file TEXT,
  "row" INT,
  recorded_by TEXT,
  in_vain INT,
  "like" INT
);
INSERT INTO "replaced_cases" VALUES(2,'wo-1',1,1,1,'WO-1',NULL,NULL,'一车间','VM-01','','VMC850','','E101','机械','','','轴承磨损','','','',NULL,NULL,'[]','',0,'',0,0);
INSERT INTO "replaced_cases" VALUES(3,'wo-1',1,1,2,'WO-1',NULL,NULL,'一车间','VM-01','','VMC850','','E101','机械','','','轴承磨损','','','',NULL,1.5,'[]','',0,'',0,0);
CREATE TABLE replaced_codes(
  replaced_by,
  lookup TEXT,
  written_by INT,
  code TEXT,
  meaning TEXT,
  model TEXT,
  cause TEXT,
  repair TEXT
);
INSERT INTO "replaced_codes" VALUES(2,'E101',1,'E101','overload','','','');
CREATE INDEX cases_by_label ON cases (lookup);
CREATE INDEX cases_by_time ON cases (reported);
CREATE INDEX cases_by_asset ON cases (coalesce(nullif(asset, ''), asset_name), reported);
CREATE INDEX raised_by_case ON raised (number);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',4);
COMMIT;
PRAGMA application_id = 1717727092;
PRAGMA user_version = 1;
