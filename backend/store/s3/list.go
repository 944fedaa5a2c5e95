package s3

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/store"
)

const (
	pageSize  = 1000
	maxRanges = 32
)

// list follows one page after another, until one ends in a folder of hashes. Those are spread
// evenly, so the rest is cut into ranges that are listed at once.
func (s *Store) list(ctx context.Context, prefix string, recursive bool) ([]store.Info, error) {
	var objects []store.Info
	var bounds []string
	err := s.walk(ctx, prefix, recursive, "", func(object store.Info) bool {
		if objects = append(objects, object); len(objects)%pageSize == 0 && recursive {
			bounds = divide(objects)
		}
		return bounds == nil
	})
	if err != nil {
		return nil, err
	}

	// A range holds the keys after its bound, up to and with the next bound.
	ranges := make([][]store.Info, len(bounds))
	group, ctx := errgroup.WithContext(ctx)
	for i, after := range bounds {
		group.Go(func() error {
			return s.walk(ctx, prefix, true, s.prefix+after, func(object store.Info) bool {
				within := i+1 == len(bounds) || object.Key <= bounds[i+1]
				if within && object.Key > after {
					ranges[i] = append(ranges[i], object)
				}
				return within
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	objects = slices.Concat(append([][]store.Info{objects}, ranges...)...)
	slices.SortFunc(objects, byKey)
	return objects, nil
}

func byKey(a, b store.Info) int { return cmp.Compare(a.Key, b.Key) }

// divide returns the bounds of ranges that cover all keys after those listed, or nil if the last is
// no hash. A service that lists in no order, as a directory bucket does, has no ranges.
func divide(listed []store.Info) []string {
	const digits, space, hashLength = 4, 1 << 16, 64
	last := listed[len(listed)-1].Key
	folder, name := path.Split(last)
	if len(name) < hashLength || strings.Trim(name[:hashLength], "0123456789abcdef") != "" || !slices.IsSortedFunc(listed, byKey) {
		return nil
	}
	first, _ := slices.BinarySearchFunc(listed, store.Info{Key: folder}, byKey)
	covered, _ := strconv.ParseInt(name[:digits], 16, 32)
	// A range is meant to hold a little less than a page, so that most take one request.
	step := max(covered*(pageSize*9/10)/int64(len(listed)-first), space/maxRanges)
	bounds := []string{last}
	for at := covered + step; at < space; at += step {
		bounds = append(bounds, fmt.Sprintf("%s%0*x", folder, digits, at))
	}
	return bounds
}

// walk passes each object after a key of the bucket to more, until that returns false.
func (s *Store) walk(ctx context.Context, prefix string, recursive bool, after string, more func(store.Info) bool) error {
	options := minio.ListObjectsOptions{Prefix: s.prefix + prefix, Recursive: recursive, StartAfter: after, FetchOwner: new(false)}
	for object := range s.client.ListObjectsIter(ctx, s.bucket, options) {
		if object.Err != nil {
			return s.fail(ctx, "list", prefix, object.Err)
		}
		if !more(s.describe(object)) {
			break
		}
	}
	// A cancelled iterator just stops, which would pass for the end of the listing.
	return s.fail(ctx, "list", prefix, ctx.Err())
}
