package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"

	"github.com/minio/minio-go/v7"
)

// closedEarly is the text that minio puts in place of an EOF.
const closedEarly = "Connection closed by foreign host"

// fail says what was tried, why it failed and what may help. No minio type leaves through it.
func (s *Store) fail(ctx context.Context, verb, key string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else {
		err = s.explain(err)
	}
	return fmt.Errorf("%s %s/%s: %w", verb, s, key, err)
}

func (s *Store) explain(err error) error {
	host := s.client.EndpointURL().Host
	response, ok := errors.AsType[minio.ErrorResponse](err)
	if !ok {
		_, isNetwork := errors.AsType[*url.Error](err)
		switch {
		case errors.Is(err, http.ErrSchemeMismatch):
			return fmt.Errorf("%s does not speak TLS: write the endpoint as http://%[1]s", host)
		case errors.Is(err, os.ErrDeadlineExceeded):
			return fmt.Errorf("%s stopped answering: %w", host, err)
		case errors.Is(err, syscall.ECONNRESET), strings.Contains(err.Error(), closedEarly):
			return fmt.Errorf("%s keeps dropping the connection before its answer is whole: check the service and any proxy", host)
		case errors.Is(err, fs.ErrNotExist):
			// A credentials file that has gone must not pass for an object that is missing.
			return denial{fmt.Sprintf("cannot renew the credentials from %s: %v", s.signedBy, err)}
		case isNetwork:
			return fmt.Errorf("cannot reach %s (check --s3-endpoint and the network): %w", host, err)
		}
		return err
	}

	switch response.Code {
	case minio.NoSuchKey:
		return fs.ErrNotExist
	case minio.NoSuchBucket:
		// Not fs.ErrNotExist, or a misspelt bucket would pass for an empty store.
		return fmt.Errorf("%s has no bucket %q: create it, or check --store and --s3-endpoint", host, s.bucket)
	case "ExpiredToken", "TokenRefreshRequired", "InvalidToken", "InvalidTokenId":
		return denial{fmt.Sprintf("the credentials from %s have expired or are not valid (%s): renew them and run again", s.signedBy, response.Code)}
	case minio.InvalidAccessKeyID, "SignatureDoesNotMatch":
		return denial{fmt.Sprintf("%s rejects the credentials from %s (%s): check the keys", host, s.signedBy, response.Code)}
	case minio.AccessDenied:
		return denial{fmt.Sprintf("access is denied to the credentials from %s: check that they have not expired and allow s3:ListBucket, s3:GetObject and s3:PutObject, and for gc s3:DeleteObject", s.signedBy)}
	case "RequestTimeTooSkewed":
		return fmt.Errorf("this machine's clock is too far from that of %s: set the clock", host)
	case minio.AuthorizationHeaderMalformed, minio.InvalidRegion, "PermanentRedirect", "IllegalLocationConstraintException":
		if response.Region != "" {
			return fmt.Errorf("the bucket is in another region: pass --s3-region %s", response.Region)
		}
	}
	if response.Message == response.Code {
		// An answer without a body has only its status line.
		return fmt.Errorf("%s answered %d %s", host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	return fmt.Errorf("%s answered %d %s: %.300q", host, response.StatusCode, response.Code, response.Message)
}

// denial is a refusal of the credentials. It matches fs.ErrPermission.
type denial struct{ message string }

func (d denial) Error() string { return d.message }
func (denial) Unwrap() error   { return fs.ErrPermission }
