package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/http"

	"github.com/minio/minio-go/v7"

	"github.com/onionskin/onionskin/backend/store"
)

// nonceHeader lets a writer recognise its own conditional write.
const nonceHeader = "X-Amz-Meta-Onionskin-Write"

// Put implements store.Store. On a service without conditional writes a condition is still
// checked, but just before the write rather than with it.
func (s *Store) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	if err := store.CheckKey(key); err != nil {
		return err
	}
	if !options.IfAbsent && options.IfVersion == "" {
		return s.fail(ctx, "write", key, s.send(ctx, key, data, headers(options)))
	}

	// Some services ignore conditions, and MinIO's If-Match creates a key that is missing.
	current, err := s.Stat(ctx, key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !options.Allows(current.Version) {
		return s.fail(ctx, "write", key, store.ErrConflict)
	}
	return s.fail(ctx, "write", key, s.sendIf(ctx, key, data, options))
}

// Copy implements store.Store.
func (s *Store) Copy(ctx context.Context, from, to string) error {
	if err := cmp.Or(store.CheckKey(from), store.CheckKey(to)); err != nil {
		return err
	}
	copied, err := s.client.CopyObject(ctx, s.bucket, s.prefix+from, s.bucket, s.prefix+to, nil, minio.CopySrcOptions{}, minio.PutObjectOptions{})
	if err == nil && copied.ETag == "" {
		// S3 answers 200 before it has copied, and puts a later failure in the body.
		err = errors.New("the service did not finish the copy")
	}
	return s.fail(ctx, "copy", from, err)
}

func (s *Store) sendIf(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	nonce := rand.Text()
	conditional := headers(options)
	conditional.UserMetadata = map[string]string{nonceHeader: nonce}
	if options.IfAbsent {
		conditional.SetMatchETagExcept("*")
	} else {
		conditional.SetMatchETag(options.IfVersion)
	}

	for attempt := 1; ; attempt++ {
		err := s.send(ctx, key, data, conditional)
		switch response := minio.ToErrorResponse(err); {
		case response.Code == "ConditionalRequestConflict" && attempt < attempts:
			// AWS's 409 says that another write was under way, not that it won. minio does not retry it.
			continue
		case response.StatusCode == http.StatusNotImplemented:
			return s.send(ctx, key, data, headers(options))
		case response.Code == "ConditionalRequestConflict", response.Code == minio.NoSuchKey:
			return store.ErrConflict
		case response.StatusCode == http.StatusPreconditionFailed:
			return s.conflictUnlessOwn(ctx, key, nonce)
		default:
			return err
		}
	}
}

// conflictUnlessOwn handles a lost response: minio sends the write again, and is refused because
// the first one worked.
func (s *Store) conflictUnlessOwn(ctx context.Context, key, nonce string) error {
	object, err := s.client.StatObject(ctx, s.bucket, s.prefix+key, minio.StatObjectOptions{})
	switch {
	case err != nil && minio.ToErrorResponse(err).Code != minio.NoSuchKey:
		return err
	case object.Metadata.Get(nonceHeader) == nonce:
		return nil
	}
	return store.ErrConflict
}

// send uses Core's PutObject, which is always one request: a multipart upload would drop the
// condition. The server checks the body against its SHA-256.
func (s *Store) send(ctx context.Context, key string, data []byte, options minio.PutObjectOptions) error {
	sum := sha256.Sum256(data)
	_, err := s.client.PutObject(ctx, s.bucket, s.prefix+key, bytes.NewReader(data), int64(len(data)), "", hex.EncodeToString(sum[:]), options)
	return err
}

func headers(options store.PutOptions) minio.PutObjectOptions {
	// DisableContentSha256 only turns off the chunked signature, which not every service accepts.
	return minio.PutObjectOptions{ContentType: options.ContentType, CacheControl: options.CacheControl, DisableContentSha256: true}
}
