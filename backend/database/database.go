// Package database opens a capture server's SQLite or Postgres, which take the same statements.
package database

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // The driver.
)

//go:embed schema.sql
var schema string

const (
	version = 1
	// migrationLock is any number that other users of a Postgres are unlikely to choose.
	migrationLock = 0x6f6e696f6e
)

// mistakenAddress matches what is meant for another server, and as a file's name would put a password on the disk.
var mistakenAddress = regexp.MustCompile(`(?i)://|^\s*postgres(ql)?:|(^|\s)(host|dbname|user|password)\s*=|:.*@`)

// DB is an open database.
type DB struct {
	*sql.DB
	River riverdriver.Driver[*sql.Tx]
	// Now is SQL for the time. Instances' own clocks need not agree.
	Now      string
	postgres bool
}

// IsShared reports whether a location is that of a Postgres, and not of a SQLite file.
func IsShared(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open opens a database, and brings its tables up to date.
func Open(ctx context.Context, location string) (db *DB, err error) {
	switch {
	case IsShared(location):
		db, err = openPostgres(location)
	case mistakenAddress.MatchString(location):
		err = errors.New("it is a SQLite file's path, or a postgres:// URL")
	default:
		db, err = openSQLite(location)
	}
	if err == nil {
		if err = db.migrate(ctx); err != nil {
			db.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	return db, nil
}

func openPostgres(address string) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	// An instance that freezes inside a transaction must not keep its locks.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(10)
	pool.SetMaxIdleConns(10)
	return &DB{pool, riverdatabasesql.New(pool), "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)", true}, nil
}

func openSQLite(file string) (*DB, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	name := (&url.URL{Path: filepath.ToSlash(file)}).EscapedPath()
	pool, err := sql.Open("sqlite", "file:"+name+"?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return &DB{pool, riversqlite.New(pool), "CAST(unixepoch('subsec') * 1000 AS INTEGER)", false}, nil
}

func (db *DB) migrate(ctx context.Context) error {
	if db.postgres {
		// Instances may start together.
		conn, err := db.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
			return err
		}
		defer conn.ExecContext(ctx, "SELECT pg_advisory_unlock($1)", migrationLock) //nolint:errcheck // It ends with the session too.
	}
	// The table is missing from a new database. Any other fault shows in the next statement.
	var found int
	_ = db.QueryRowContext(ctx, "SELECT COALESCE(MAX(version), 0) FROM onionskin_schema").Scan(&found)
	if found > version {
		return fmt.Errorf("its schema is version %d, and this program knows %d: upgrade Onionskin", found, version)
	}
	if found < version {
		err := db.InTx(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, schema+fmt.Sprintf("INSERT INTO onionskin_schema VALUES (%d) ON CONFLICT DO NOTHING", version))
			return err
		})
		if err != nil {
			return err
		}
	}
	migrator, err := rivermigrate.New(db.River, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// InTx commits what do does, unless it fails. SQLite has one connection, so do must use only tx.
func (db *DB) InTx(ctx context.Context, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// Querier is a DB or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Select reads every row of a query. Fields lists where a row's columns go.
func Select[T any](ctx context.Context, from Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
