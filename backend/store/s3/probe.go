package s3

import (
	"context"
	"net/http"

	"github.com/minio/minio-go/v7"
)

// URL is an object's address for a reader who does not sign in.
func (s *Store) URL(key string) string {
	return s.client.EndpointURL().JoinPath(s.bucket, s.prefix+key).String()
}

// HonoursConditions finds out whether the service itself refuses a write whose condition fails. It
// writes a key that nothing else uses, and deletes it.
func (s *Store) HonoursConditions(ctx context.Context, key string) (bool, error) {
	data := []byte("\n")
	plain := minio.PutObjectOptions{DisableContentSha256: true}
	if err := s.send(ctx, key, data, plain); err != nil {
		return false, s.fail(ctx, "write", key, err)
	}
	defer s.Delete(context.WithoutCancel(ctx), key) //nolint:errcheck // The caller has tried deleting already.
	ifAbsent, ifVersion := plain, plain
	ifAbsent.SetMatchETagExcept("*")
	ifVersion.SetMatchETag("00000000000000000000000000000000")
	for _, conditional := range []minio.PutObjectOptions{ifAbsent, ifVersion} {
		err := s.send(ctx, key, data, conditional)
		switch minio.ToErrorResponse(err).StatusCode {
		case http.StatusPreconditionFailed:
		case http.StatusNotImplemented, http.StatusBadRequest:
			return false, nil
		default:
			return false, s.fail(ctx, "write", key, err)
		}
	}
	return true, nil
}
