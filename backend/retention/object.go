package retention

import (
	"time"

	"github.com/onionskin/onionskin/backend/store"
)

// Kind is a sort of object that can be removed.
type Kind string

// A result names builds, and a build names blobs.
const (
	Result Kind = "result"
	Build  Kind = "build"
	Blob   Kind = "blob"
	// A Thumbnail stays in place for as long as its result can be restored, and skips the trash.
	Thumbnail Kind = "thumbnail"
)

// Action is what a sweep does with an object.
type Action string

const (
	// Trash moves an object to the trash.
	Trash Action = "trash"
	// Restore brings an object back from the trash.
	Restore Action = "restore"
	// Purge removes an object for good.
	Purge Action = "purge"
	// Tidy drops the trash's copy of an object that is also in its place.
	Tidy Action = "tidy"
)

// need is the strongest claim on an object.
type need int

const (
	unneeded need = iota
	// held may wait in the trash but is not purged, since what names it may yet be restored.
	held
	kept
)

// object is a result, build or blob, wherever the listings found it.
type object struct {
	kind Kind
	dir  string
	// key is its own place, and trashKey its place in the trash.
	key, trashKey string
	// live and trashed describe the copy at each, or are nil.
	live, trashed *store.Info
	need          need
	// action is empty for an object that is left as it is.
	action Action
}

func (o *object) claim(n need) { o.need = max(o.need, n) }

// decide sets the action once every claim is in. It returns the object's claim on those that it names.
//
// A store has no conditional delete, so two rules keep sweeps that overlap from each deleting one of
// an object's two copies. Only an old copy is deleted from the trash, and if the object has a copy in
// its place, that one is written anew first. Only an old object with no copy in the trash is trashed.
// Hence no object can be on its way in while any sweep may still delete its key in the trash.
func (o *object) decide(now time.Time) need {
	switch {
	case o.live != nil && o.trashed != nil:
		if isOld(o.trashed, now) {
			o.action = Tidy
		}
		return kept
	case o.live != nil && (o.need == kept || !isOld(o.live, now)):
		return kept
	case o.live != nil:
		o.action = Trash
		return held
	case o.need == kept:
		o.action = Restore
		return kept
	case o.need == held || !isOld(o.trashed, now):
		return held
	}
	o.action = Purge
	return unneeded
}

// isOld is false for an object whose time the store does not give.
func isOld(info *store.Info, now time.Time) bool {
	return !info.Modified.IsZero() && now.Sub(info.Modified) >= grace
}

func (o *object) size() int64 {
	if o.live != nil {
		return o.live.Size
	}
	return o.trashed.Size
}
