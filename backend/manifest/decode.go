package manifest

import (
	"errors"
	"fmt"

	"github.com/onionskin/onionskin/backend/codec"
)

// Limits on what is written and read. They bound the memory that a stored object can claim.
const (
	// MaxDocumentBytes bounds one JSON object: a build, result, approval, pointer or index.
	MaxDocumentBytes = 256 << 20
	// MaxShots bounds the shots of a build. The limit tags of lists of shots follow it.
	MaxShots = 200_000
)

// ErrNewerFormat means that an object was written by a later version of Onionskin.
var ErrNewerFormat = errors.New("written by a newer Onionskin")

// Marker is format.json, which marks a folder or a prefix as a store.
type Marker struct {
	Format int `json:"format"`
}

// CheckFormat refuses a format version that this program cannot read.
func CheckFormat(format int) error {
	switch {
	case format > Format:
		return fmt.Errorf("%w (format %d, and this one reads up to %d): upgrade Onionskin", ErrNewerFormat, format, Format)
	case format < 1:
		return errors.New(`not written by Onionskin: it has no "format" number`)
	}
	return nil
}

// CheckSize refuses a document that is over the limit.
func CheckSize(size int64) error {
	if size > MaxDocumentBytes {
		return fmt.Errorf("larger than the limit of %d MiB", MaxDocumentBytes>>20)
	}
	return nil
}

// CheckShots refuses a build of too many shots.
func CheckShots(count int) error {
	if count > MaxShots {
		return fmt.Errorf("%d shots are over the limit of %d: split the source into projects", count, MaxShots)
	}
	return nil
}

// DecodeBuild parses and validates a build's manifest.
func DecodeBuild(data []byte) (*Build, error) { return decode(data, (*Build).Validate) }

// DecodeResult parses and validates a result.
func DecodeResult(data []byte) (*Result, error) { return decode(data, (*Result).Validate) }

// DecodeApproval parses and validates an approval.
func DecodeApproval(data []byte) (*Approval, error) { return decode(data, (*Approval).Validate) }

// DecodePointer parses and validates a pointer.
func DecodePointer(data []byte) (*Pointer, error) { return decode(data, (*Pointer).Validate) }

// DecodeIndex parses and validates the root index.
func DecodeIndex(data []byte) (*Index, error) { return decode(data, (*Index).Validate) }

// DecodeRepoIndex parses and validates a repo's index.
func DecodeRepoIndex(data []byte) (*RepoIndex, error) { return decode(data, (*RepoIndex).Validate) }

// DecodeMarker parses and validates format.json.
func DecodeMarker(data []byte) (*Marker, error) {
	return decode(data, func(m *Marker) error { return CheckFormat(m.Format) })
}

func decode[T any](data []byte, validate func(*T) error) (*T, error) {
	if err := CheckSize(int64(len(data))); err != nil {
		return nil, err
	}
	document := new(T)
	if err := codec.Unmarshal(data, document); err != nil {
		// A newer format may have changed a field's type, and then that is the cause to name.
		var marker Marker
		if codec.Unmarshal(data, &marker) == nil && marker.Format > Format {
			return nil, CheckFormat(marker.Format)
		}
		return nil, fmt.Errorf("damaged JSON: %w", err)
	}
	if err := validate(document); err != nil {
		return nil, err
	}
	return document, nil
}
