-- `lookup` is graph.store.records.lookup_key of the row's label, code or key. Times are ISO 8601 text.

CREATE TABLE imports (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- sqlite_sequence remembers the numbers of undone imports
    time TEXT NOT NULL, files TEXT NOT NULL, added INTEGER NOT NULL, updated INTEGER NOT NULL, builds_on TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0, periods TEXT
);

-- The highest number of any case that is no longer in `cases`, so that it is not assigned again.
CREATE TABLE retired_numbers (highest INTEGER NOT NULL);
INSERT INTO retired_numbers VALUES (0);

CREATE TABLE cases (
    lookup TEXT NOT NULL, number INTEGER PRIMARY KEY, origin INTEGER NOT NULL, written_by INTEGER NOT NULL,
    id TEXT NOT NULL, reported TEXT, finished TEXT,
    workshop TEXT NOT NULL, asset TEXT NOT NULL, asset_name TEXT NOT NULL, model TEXT NOT NULL,
    work_type TEXT NOT NULL, code TEXT NOT NULL, category TEXT NOT NULL,
    symptom TEXT NOT NULL, "check" TEXT NOT NULL, cause TEXT NOT NULL, repair TEXT NOT NULL,
    narrative TEXT NOT NULL, spares TEXT NOT NULL, downtime_hours REAL, cost REAL,
    other TEXT NOT NULL, file TEXT NOT NULL, "row" INTEGER NOT NULL,
    recorded_by TEXT NOT NULL, in_vain INTEGER NOT NULL, "like" INTEGER NOT NULL,
    duplicates TEXT,  -- JSON of StoredCase.merge and StoredCase.distinct_from
    -- Derived by graph.store.figure_columns.
    cancelled INT, date TEXT, downtime_start REAL,
    asset_key TEXT, model_key TEXT, workshop_key TEXT, category_key TEXT, work_type_key TEXT, cause_class_key TEXT
);
CREATE INDEX cases_recorded ON cases (number) WHERE recorded_by != '' OR duplicates IS NOT NULL;
CREATE INDEX cases_by_label ON cases (lookup);
CREATE INDEX cases_by_time ON cases (reported);
-- It holds all that most figures of a period need, so that the cases' texts stay unread.
CREATE INDEX cases_by_date ON cases (
    date, in_vain, cancelled, work_type_key, recorded_by, downtime_hours, downtime_start, cost,
    workshop_key, asset_key, work_type, workshop, asset, asset_name
);
CREATE INDEX cases_by_asset ON cases (asset_key, date);

-- Every case whose downtime overlaps another's on its asset, and perhaps some more.
CREATE TABLE overlapping (number INTEGER PRIMARY KEY);

CREATE TABLE codes (
    lookup TEXT NOT NULL, written_by INTEGER NOT NULL,
    code TEXT NOT NULL, meaning TEXT NOT NULL, model TEXT NOT NULL, cause TEXT NOT NULL, repair TEXT NOT NULL,
    PRIMARY KEY (lookup, model)
) WITHOUT ROWID;

-- What an import replaced, kept for undo.
CREATE TABLE replaced_cases AS SELECT 0 AS replaced_by, * FROM cases;
CREATE TABLE replaced_codes AS SELECT 0 AS replaced_by, * FROM codes;

-- The graph.
CREATE TABLE graph (stamp TEXT NOT NULL);
INSERT INTO graph VALUES ('');

CREATE TABLE nodes (
    position INTEGER PRIMARY KEY, lookup TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, cases INTEGER NOT NULL, about TEXT NOT NULL
);

CREATE TABLE links (
    number INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL, node INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (number, position)
) WITHOUT ROWID;

CREATE TABLE raised_codes (lookup TEXT PRIMARY KEY, code TEXT NOT NULL, cases INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE raised (lookup TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (lookup, number)) WITHOUT ROWID;
CREATE INDEX raised_by_case ON raised (number);

CREATE TABLE rankings (
    ranking TEXT NOT NULL,  -- the 'repairs' or 'symptoms' of a cause, or the 'causes' of a code
    owner TEXT NOT NULL, rank INTEGER NOT NULL, node INTEGER NOT NULL, cases INTEGER NOT NULL, examples TEXT NOT NULL,
    PRIMARY KEY (ranking, owner, rank)
) WITHOUT ROWID;
