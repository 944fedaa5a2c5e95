package database

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"
)

// JSON reads and writes a value as the text of a column.
type JSON struct{ Of any }

// Scan implements sql.Scanner.
func (j JSON) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.Of)
}

// Value implements driver.Valuer.
func (j JSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.Of)
	return string(text), err
}

// Time reads a column of milliseconds, in which 0 is no time.
type Time struct{ Of *time.Time }

// Scan implements sql.Scanner.
func (t Time) Scan(column any) error {
	var ms sql.NullInt64
	err := ms.Scan(column)
	if ms.Int64 != 0 {
		*t.Of = time.UnixMilli(ms.Int64).UTC()
	}
	return err
}

// Text bounds a message, and takes out what Postgres refuses in one.
func Text(message string) string {
	const maxBytes = 2000
	return strings.ToValidUTF8(strings.ReplaceAll(message[:min(len(message), maxBytes)], "\x00", ""), "")
}
