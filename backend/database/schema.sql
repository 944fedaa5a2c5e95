-- SQLite and Postgres both read this. Times are milliseconds since 1970, by the database's clock.

CREATE TABLE IF NOT EXISTS onionskin_schema (version INTEGER PRIMARY KEY);

-- One row, which names an object that only the instances' own store has.
CREATE TABLE IF NOT EXISTS store_mark (id INTEGER PRIMARY KEY, mark TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS projects (
  name TEXT PRIMARY KEY,
  public BOOLEAN NOT NULL,
  settings TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS tokens (
  id TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  project TEXT NOT NULL,
  created BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS instances (
  id TEXT PRIMARY KEY,
  seen BIGINT NOT NULL,
  info TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS jobs (
  id TEXT PRIMARY KEY,
  repo TEXT NOT NULL,
  summary TEXT NOT NULL,
  request TEXT NOT NULL,
  status_commit TEXT NOT NULL,
  state TEXT NOT NULL,
  round INTEGER NOT NULL,
  started BIGINT NOT NULL,
  ended BIGINT NOT NULL DEFAULT 0,
  error TEXT NOT NULL DEFAULT '',
  outcome TEXT NOT NULL DEFAULT 'null'
);
CREATE INDEX IF NOT EXISTS jobs_by_start ON jobs (started);
CREATE INDEX IF NOT EXISTS jobs_by_commit ON jobs (status_commit);

CREATE TABLE IF NOT EXISTS tasks (
  job TEXT NOT NULL,
  number INTEGER NOT NULL,
  input TEXT NOT NULL,
  output TEXT NOT NULL DEFAULT '',
  state TEXT NOT NULL,
  -- The River job that may start an attempt, and the one attempt that may write.
  ticket BIGINT NOT NULL,
  attempt INTEGER NOT NULL DEFAULT 0,
  -- Attempts that an outage of the store ended, which do not count.
  excused INTEGER NOT NULL DEFAULT 0,
  instance TEXT NOT NULL DEFAULT '',
  lease BIGINT NOT NULL DEFAULT 0,
  done INTEGER NOT NULL DEFAULT 0,
  total INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (job, number)
);
CREATE INDEX IF NOT EXISTS tasks_by_state ON tasks (state);

CREATE TABLE IF NOT EXISTS job_log (
  job TEXT NOT NULL,
  line INTEGER NOT NULL,
  round INTEGER NOT NULL,
  task INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  at BIGINT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (job, line)
);
