// Package s3 keeps a store in a bucket of Amazon S3 or of a service with the same API.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/onionskin/onionskin/backend/store"
)

// attempts is how often a request is sent when the network or the server fails.
const attempts = 6

// Store is a store.Store below a prefix of a bucket. It sends no ACL.
type Store struct {
	client *minio.Core
	bucket string
	prefix string
	// signedBy names the source of the credentials, for errors.
	signedBy string
}

// Open resolves credentials and returns the store. It sends no request to the bucket.
func Open(ctx context.Context, config Config) (*Store, error) {
	bucket, prefix, err := parseURL(config.URL)
	if err != nil {
		return nil, err
	}
	endpoint, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(cmp.Or(config.StallTimeout, defaultStallTimeout))
	if err != nil {
		return nil, err
	}
	creds, signedBy, err := config.signIn(ctx, &http.Client{Transport: transport})
	if err != nil {
		return nil, err
	}
	options := &minio.Options{
		Creds: creds, Secure: endpoint.Scheme == "https", Region: config.region(), Transport: transport, MaxRetries: attempts,
	}
	if config.PathStyle {
		options.BucketLookup = minio.BucketLookupPath
	}
	client, err := minio.NewCore(endpoint.Host, options)
	if err != nil {
		return nil, fmt.Errorf("%q is not an S3 endpoint: %s", endpoint, err.Error())
	}
	return &Store{client: client, bucket: bucket, prefix: prefix, signedBy: signedBy}, nil
}

func (s *Store) String() string { return strings.TrimSuffix(Scheme+s.bucket+"/"+s.prefix, "/") }

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	if err := store.CheckKey(key); err != nil {
		return nil, store.Info{}, err
	}
	// Core's GetObject, because Client's reports a missing key only at the first Read.
	body, object, _, err := s.client.GetObject(ctx, s.bucket, s.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return nil, store.Info{}, s.fail(ctx, "read", key, err)
	}
	return body, s.describe(object), nil
}

// Stat implements store.Store.
func (s *Store) Stat(ctx context.Context, key string) (store.Info, error) {
	if err := store.CheckKey(key); err != nil {
		return store.Info{}, err
	}
	object, err := s.client.StatObject(ctx, s.bucket, s.prefix+key, minio.StatObjectOptions{})
	if status := minio.ToErrorResponse(err).StatusCode; status == http.StatusBadRequest || status == http.StatusForbidden || status == http.StatusMovedPermanently {
		// The answer to a HEAD has no body, so only a GET can tell an expired token from a policy or a wrong region.
		body, info, err := s.Get(ctx, key)
		if err != nil {
			return store.Info{}, err
		}
		return info, body.Close()
	}
	if err != nil {
		return store.Info{}, s.fail(ctx, "read", key, err)
	}
	return s.describe(object), nil
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, folder string) ([]store.Info, error) {
	if folder != "" {
		if err := store.CheckKey(folder); err != nil {
			return nil, err
		}
		folder += "/"
	}
	objects, err := s.list(ctx, folder, true)
	// Consoles mark a folder with an empty object whose key ends in a slash.
	return slices.DeleteFunc(objects, func(object store.Info) bool { return store.CheckKey(object.Key) != nil }), err
}

// Folders implements store.Store.
func (s *Store) Folders(ctx context.Context) ([]string, error) {
	entries, err := s.list(ctx, "", false)
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Key, "/"); ok && store.CheckKey(name) == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Delete implements store.Store.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := store.CheckKey(key); err != nil {
		return err
	}
	err := s.fail(ctx, "delete", key, s.client.RemoveObject(ctx, s.bucket, s.prefix+key, minio.RemoveObjectOptions{}))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (s *Store) describe(object minio.ObjectInfo) store.Info {
	return store.Info{Key: strings.TrimPrefix(object.Key, s.prefix), Size: object.Size, Modified: object.LastModified, Version: object.ETag}
}
