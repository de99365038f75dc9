BEGIN TRANSACTION;
CREATE TABLE entries (kind TEXT NOT NULL, key TEXT NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
INSERT INTO "entries" VALUES('note','1','{"text": "先断电"}');
COMMIT;
PRAGMA application_id = 1717727092;
PRAGMA user_version = 1;
