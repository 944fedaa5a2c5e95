package overlay

import (
	"errors"
	"slices"
	"testing"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func folder(t *testing.T) store.Store {
	s, err := dir.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return New(folder(t), folder(t)) })
}

func TestWhatLiesBeneathIsReadAndNeverWritten(t *testing.T) {
	beneath := folder(t)
	storetest.Put(t, beneath, "a/1", "old")
	storetest.Put(t, beneath, "a/2", "kept")
	s := New(folder(t), beneath)
	_, info := storetest.Get(t, s, "a/1")
	if err := s.Put(t.Context(), "a/1", []byte("x"), store.PutOptions{IfAbsent: true}); !errors.Is(err, store.ErrConflict) {
		t.Error(err)
	}
	if err := s.Put(t.Context(), "a/1", []byte("new"), store.PutOptions{IfVersion: info.Version}); err != nil {
		t.Fatal(err)
	}
	above, _ := storetest.Get(t, s, "a/1")
	below, _ := storetest.Get(t, beneath, "a/1")
	if keys := storetest.Keys(t, s, "a"); above != "new" || below != "old" || !slices.Equal(keys, []string{"a/1", "a/2"}) {
		t.Errorf("%q over %q, keys %v", above, below, keys)
	}
}
