// Package store is the contract between Onionskin and the folder or bucket that holds its data.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Store holds objects under keys: slash-separated paths that satisfy fs.ValidPath. It is safe for
// concurrent use. A missing object is an error that matches fs.ErrNotExist.
type Store interface {
	// Get opens an object. The caller closes it.
	Get(ctx context.Context, key string) (io.ReadCloser, Info, error)
	// Stat describes an object without reading it.
	Stat(ctx context.Context, key string) (Info, error)
	// Put writes an object whole or not at all. A condition that fails gives ErrConflict.
	Put(ctx context.Context, key string, data []byte, options PutOptions) error
	// Copy writes an object, with its headers, under another key too. A bucket does so by itself.
	Copy(ctx context.Context, from, to string) error
	// List returns every object below a folder, sorted by key, or an error: never a part of them.
	// The folder has no trailing slash; "" is the whole store. A missing folder is an empty one.
	List(ctx context.Context, folder string) ([]Info, error)
	// Folders returns the names of all top-level folders, sorted, or an error. One whose objects
	// were all deleted may remain.
	Folders(ctx context.Context) ([]string, error)
	// Delete removes an object. Removing a missing one succeeds.
	Delete(ctx context.Context, key string) error
	// String is the store's location as a user would write it, without credentials.
	String() string
}

// Info describes an object.
type Info struct {
	Key      string
	Size     int64
	Modified time.Time
	// Version changes whenever the object's bytes do.
	Version string
}

// PutOptions are an object's HTTP headers and the condition for writing it.
type PutOptions struct {
	ContentType  string
	CacheControl string
	// IfAbsent writes only if the key is free.
	IfAbsent bool
	// IfVersion writes only if the object still has this version.
	IfVersion string
}

// ErrConflict means that another writer got there first.
var ErrConflict = errors.New("the object was changed by another writer")

// Cache-Control values. Neither says "public": who may read a store is its owner's decision.
const (
	// Immutable is for an object whose key never gets other bytes.
	Immutable = "max-age=31536000, immutable"
	// Revalidate is for an object that is rewritten in place.
	Revalidate = "no-cache"
)

// CheckKey refuses a key that could name something outside the store, or different objects on
// different backends.
func CheckKey(key string) error {
	if !fs.ValidPath(key) || key == "." || strings.ContainsAny(key, "\\\x00") {
		return fmt.Errorf("%q is not a key of the store: %w", key, fs.ErrInvalid)
	}
	return nil
}

// Allows reports whether the condition holds for an object's current version, "" if it is missing.
func (o PutOptions) Allows(version string) bool {
	return (!o.IfAbsent || version == "") && (o.IfVersion == "" || o.IfVersion == version)
}
