// Package storetest holds the suite that every store must pass, and starts S3 servers for tests.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/store"
)

// Run checks the contract of store.Store. Each call of open returns a new, empty store.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for name, test := range map[string]func(*testing.T, store.Store){
		"round trip":            testRoundTrip,
		"missing objects":       testMissing,
		"bad keys":              testBadKeys,
		"copies":                testCopies,
		"listing":               testListing,
		"listing of many pages": testLongListing,
		"conditions":            testConditions,
		"one creator wins":      testOneCreatorWins,
		"no update is lost":     testNoLostUpdate,
		"writes are whole":      testWholeWrites,
		"cancellation":          testCancellation,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

// Put writes an object or ends the test.
func Put(t testing.TB, s store.Store, key, text string) {
	t.Helper()
	must(t, s.Put(t.Context(), key, []byte(text), store.PutOptions{}))
}

// Get reads an object or ends the test.
func Get(t testing.TB, s store.Store, key string) (string, store.Info) {
	t.Helper()
	data, info, err := store.Read(t.Context(), s, key, readLimit)
	must(t, err)
	return string(data), info
}

// Keys lists a folder or ends the test.
func Keys(t testing.TB, s store.Store, folder string) []string {
	t.Helper()
	objects, err := s.List(t.Context(), folder)
	must(t, err)
	var keys []string
	for _, object := range objects {
		keys = append(keys, object.Key)
	}
	return keys
}

const readLimit = 64 << 20

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

func testRoundTrip(t *testing.T, s store.Store) {
	for key, text := range map[string]string{
		"root.json": "{}", "a/b/c.png": "\x89PNG\x00\xff", "a/empty": "", "a/sp ace+%2F#&=日本語": "odd",
	} {
		Put(t, s, key, text)
		got, info := Get(t, s, key)
		stat, err := s.Stat(t.Context(), key)
		must(t, err)
		if got != text || info.Key != key || info.Size != int64(len(text)) || info.Version == "" || info.Modified.IsZero() {
			t.Errorf("%s: got %q, %+v", key, got, info)
		}
		if stat.Key != key || stat.Size != info.Size || stat.Version != info.Version {
			t.Errorf("%s: Stat gives %+v, Get %+v", key, stat, info)
		}
		if !slices.Contains(Keys(t, s, ""), key) {
			t.Errorf("%s is not listed", key)
		}
	}
	_, _, err := store.Read(t.Context(), s, "root.json", 1)
	wantError(t, "Read over its limit", err, store.ErrTooLarge)
}

func testCopies(t *testing.T, s store.Store) {
	const from, to = "a/sp ace+%2F#&=日本語", "b/c?d"
	Put(t, s, from, "new")
	Put(t, s, to, "old")
	must(t, s.Copy(t.Context(), from, to))
	Put(t, s, from, "later")
	wantError(t, "a missing source", s.Copy(t.Context(), "a/missing", to), fs.ErrNotExist)
	wantError(t, "a bad source", s.Copy(t.Context(), "../a", to), fs.ErrInvalid)
	wantError(t, "a bad destination", s.Copy(t.Context(), from, "../a"), fs.ErrInvalid)
	if got, _ := Get(t, s, to); got != "new" {
		t.Errorf("the copy holds %q", got)
	}
}

func testMissing(t *testing.T, s store.Store) {
	check := func(key string) {
		_, _, err := s.Get(t.Context(), key)
		wantError(t, "Get "+key, err, fs.ErrNotExist)
		_, err = s.Stat(t.Context(), key)
		wantError(t, "Stat "+key, err, fs.ErrNotExist)
		must(t, s.Delete(t.Context(), key))
	}
	check("a/b")
	if folders, err := s.Folders(t.Context()); len(folders) > 0 || err != nil || Keys(t, s, "") != nil {
		t.Errorf("an empty store lists %q, %v", folders, err)
	}
	Put(t, s, "a/b", "x")
	check("a")
	check("a/b/c")
	Get(t, s, "a/b")
	must(t, s.Delete(t.Context(), "a/b"))
	check("a/b")
}

func testBadKeys(t *testing.T, s store.Store) {
	for _, key := range []string{".", "..", "../x", "a/../../x", "/a", "a/", "a//b", `..\x`, "a\x00", "\xff"} {
		wantError(t, "Put "+key, s.Put(t.Context(), key, []byte("x"), store.PutOptions{}), fs.ErrInvalid)
		wantError(t, "Delete "+key, s.Delete(t.Context(), key), fs.ErrInvalid)
		_, _, err := s.Get(t.Context(), key)
		wantError(t, "Get "+key, err, fs.ErrInvalid)
		_, err = s.List(t.Context(), key)
		wantError(t, "List "+key, err, fs.ErrInvalid)
	}
}

func testListing(t *testing.T, s store.Store) {
	all := []string{"a-b/x", "a/b-c", "a/b/c", "a/d", "ab/x", "top"}
	for _, key := range slices.Backward(all) {
		Put(t, s, key, key)
	}
	for folder, want := range map[string][]string{"": all, "a": all[1:4], "a/b": all[2:3], "top": nil, "none": nil} {
		if got := Keys(t, s, folder); !slices.Equal(got, want) {
			t.Errorf("List %q: got %q, want %q", folder, got, want)
		}
	}
	objects, err := s.List(t.Context(), "")
	must(t, err)
	for _, object := range objects {
		if _, info := Get(t, s, object.Key); object.Version != info.Version || object.Size != info.Size {
			t.Errorf("List gives %+v, Get %+v", object, info)
		}
	}
	if folders, err := s.Folders(t.Context()); err != nil || !slices.Equal(folders, []string{"a", "a-b", "ab"}) {
		t.Errorf("Folders: got %q, %v", folders, err)
	}
}

func testLongListing(t *testing.T, s store.Store) {
	want := make([]string, 3001)
	var group errgroup.Group
	group.SetLimit(16)
	for i := range want {
		want[i] = fmt.Sprintf("many/%04d", i)
		group.Go(func() error { return s.Put(t.Context(), want[i], []byte("x"), store.PutOptions{}) })
	}
	must(t, group.Wait())
	if got := Keys(t, s, "many"); !slices.Equal(got, want) {
		t.Errorf("listed %d of %d objects, or out of order", len(got), len(want))
	}
}

func testConditions(t *testing.T, s store.Store) {
	put := func(key, text string, options store.PutOptions) error {
		return s.Put(t.Context(), key, []byte(text), options)
	}
	must(t, put("k", "1", store.PutOptions{IfAbsent: true}))
	_, first := Get(t, s, "k")
	wantError(t, "creating again", put("k", "2", store.PutOptions{IfAbsent: true}), store.ErrConflict)
	wantError(t, "creating again with equal bytes", put("k", "1", store.PutOptions{IfAbsent: true}), store.ErrConflict)
	must(t, put("k", "3", store.PutOptions{IfVersion: first.Version}))
	wantError(t, "a stale version", put("k", "4", store.PutOptions{IfVersion: first.Version}), store.ErrConflict)
	wantError(t, "a version of a missing key", put("other", "5", store.PutOptions{IfVersion: first.Version}), store.ErrConflict)
	if text, _ := Get(t, s, "k"); text != "3" || len(Keys(t, s, "")) != 1 {
		t.Errorf("a refused write had an effect: k is %q among %q", text, Keys(t, s, ""))
	}
}

const racers = 8

func race(t *testing.T, racer func(i int) error) {
	t.Helper()
	var group errgroup.Group
	for i := range racers {
		group.Go(func() error { return racer(i) })
	}
	must(t, group.Wait())
}

func testOneCreatorWins(t *testing.T, s store.Store) {
	var winners atomic.Int32
	race(t, func(int) error {
		err := s.Put(t.Context(), "k", []byte("same"), store.PutOptions{IfAbsent: true})
		if err == nil {
			winners.Add(1)
		} else if !errors.Is(err, store.ErrConflict) {
			return err
		}
		return nil
	})
	if winners.Load() != 1 {
		t.Errorf("%d writers created the key", winners.Load())
	}
}

func testNoLostUpdate(t *testing.T, s store.Store) {
	Put(t, s, "counter", "0")
	race(t, func(int) error {
		return store.RetryConflicts(t.Context(), func() error {
			data, info, err := store.Read(t.Context(), s, "counter", readLimit)
			if err != nil {
				return err
			}
			return s.Put(t.Context(), "counter", []byte{data[0] + 1}, store.PutOptions{IfVersion: info.Version})
		})
	})
	if text, _ := Get(t, s, "counter"); text != strconv.Itoa(racers) {
		t.Errorf("%d increments came to %s", racers, text)
	}
}

func testWholeWrites(t *testing.T, s store.Store) {
	const size = 256 << 10
	race(t, func(i int) error {
		if err := s.Put(t.Context(), "k", bytes.Repeat([]byte{byte(i)}, size), store.PutOptions{}); err != nil {
			return err
		}
		data, _, err := store.Read(t.Context(), s, "k", readLimit)
		if err == nil && (len(data) != size || bytes.Count(data, data[:1]) != size) {
			return fmt.Errorf("read a torn object of %d bytes", len(data))
		}
		return err
	})
}

func testCancellation(t *testing.T, s store.Store) {
	Put(t, s, "a/b", "x")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.List(ctx, "a")
	wantError(t, "List", err, context.Canceled)
	_, err = s.Folders(ctx)
	wantError(t, "Folders", err, context.Canceled)
	_, _, err = s.Get(ctx, "a/b")
	wantError(t, "Get", err, context.Canceled)
	wantError(t, "Put", s.Put(ctx, "a/c", []byte("x"), store.PutOptions{}), context.Canceled)
	wantError(t, "Delete", s.Delete(ctx, "a/b"), context.Canceled)
	if keys := Keys(t, s, ""); !slices.Equal(keys, []string{"a/b"}) {
		t.Errorf("a cancelled call had an effect: %q", keys)
	}
}
