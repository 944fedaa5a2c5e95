package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// pair ties a shared database to one store, by a mark that both hold. An instance with another
// store would find none of the others' uploads, and fail their jobs.
func (s *Server) pair(ctx context.Context) error {
	keyOf := func(mark string) string { return manifest.ServerFolder + "/" + mark }
	const read = "SELECT mark FROM store_mark"
	var mark string
	err := s.db.QueryRowContext(ctx, read).Scan(&mark)
	if isMissing(err) {
		// Of instances that start together, one's mark wins. Each is in its store before it can.
		mark = strings.ToLower(rand.Text())
		if err = s.catalog.Store().Put(ctx, keyOf(mark), nil, store.PutOptions{}); err == nil {
			_, err = s.db.ExecContext(ctx, "INSERT INTO store_mark VALUES (1, $1) ON CONFLICT DO NOTHING", mark)
		}
		if err == nil {
			err = s.db.QueryRowContext(ctx, read).Scan(&mark)
		}
	}
	if err != nil {
		return err
	}
	if _, err = s.catalog.Store().Stat(ctx, keyOf(mark)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the database belongs with another store than %s: give every instance the same --store. "+
			"To move them all to this one, put an empty object at %s", s.catalog.Store(), keyOf(mark))
	}
	return err
}
