package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/s3"
)

const storeRemedy = "Check --store, the --s3 flags and the credentials. docs/storage.md lists the permissions."

func (p Patient) store(ctx context.Context) []Check {
	cat, err := p.Open(ctx)
	if err == nil {
		_, err = cat.Store().Folders(ctx)
	}
	if err != nil {
		return []Check{
			found("store", Failure, "%v", err).mendBy(storeRemedy),
			found("conditional writes", Skipped, "the store cannot be read"), found("CORS", Skipped, "the store cannot be read"),
		}
	}
	bucket, _ := cat.Store().(*s3.Store)
	access := p.access(ctx, cat, bucket != nil)
	return []Check{access, conditions(ctx, bucket, access.Status == OK), p.cors(ctx, bucket)}
}

func probeKey() string { return "_probe-" + strings.ToLower(rand.Text()) }

func (p Patient) access(ctx context.Context, cat *catalog.Catalog, inBucket bool) Check {
	objects := cat.Store()
	if p.Server != "" {
		return found("store", OK, "%s answers, and accepts the token", objects)
	}
	// Writing would make the folder.
	if exists, _ := cat.Exists(ctx); !exists && !inBucket {
		if err := canCreate(p.Config.Store); err != nil {
			return found("store", Failure, "%s cannot be made: %v", objects, err).mendBy("Choose another --store.")
		}
		return found("store", OK, "%s is not there yet, and the first capture can make it", objects)
	}
	key := probeKey()
	switch err := objects.Put(ctx, key, []byte("\n"), store.PutOptions{}); {
	case errors.Is(err, fs.ErrPermission):
		return found("store", Warning, "%s can be read, and not written: %v", objects, err).mendBy("That is enough to view and compare. To capture or approve, allow writing.")
	case err != nil:
		return found("store", Failure, "%v", err).mendBy(storeRemedy)
	}
	_, _, readErr := store.Read(ctx, objects, key, 1)
	deleteErr := objects.Delete(context.WithoutCancel(ctx), key)
	switch {
	case readErr != nil:
		return found("store", Failure, "what was written cannot be read back: %v", readErr).mendBy(storeRemedy)
	case deleteErr != nil:
		return found("store", Warning, "nothing can be deleted, so %s stays: %v", key, deleteErr).mendBy("Allow s3:DeleteObject where ci, publish and gc run.")
	}
	return found("store", OK, "%s can be listed, read, written and deleted from", objects)
}

// canCreate tries the nearest folder that exists.
func canCreate(folder string) error {
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		return canCreate(filepath.Dir(folder))
	}
	made, err := os.MkdirTemp(folder, ".onionskin-")
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	return os.Remove(made)
}

func conditions(ctx context.Context, bucket *s3.Store, writable bool) Check {
	const name = "conditional writes"
	switch {
	case bucket == nil:
		return found(name, OK, "this kind of store always has them")
	case !writable:
		return found(name, Skipped, "trying them takes leave to write and delete")
	}
	switch honoured, err := bucket.HonoursConditions(ctx, probeKey()); {
	case err != nil:
		return found(name, Failure, "%v", err).mendBy(storeRemedy)
	case !honoured:
		return found(name, Warning, "the service ignores If-Match or If-None-Match, so two writers in one instant can overwrite an index or a pointer").
			mendBy("Builds and approvals are safe. Run the indexer as a cron job, and avoid --shard; or use a service that has them, such as S3, R2 or MinIO.")
	}
	return found(name, OK, "the service refuses a write whose condition fails")
}
