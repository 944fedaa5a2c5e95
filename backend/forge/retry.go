package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/google/go-github/v93/github"
)

const (
	attempts = 5
	// A limit that lifts later than this is not waited for: the result is stored, and a job's minutes cost money.
	longestWait = 2 * time.Minute
	firstPause  = 250 * time.Millisecond
)

// ErrForbidden means that the token may not do this, as that of a fork's run may not write.
var ErrForbidden = errors.New("the token lacks the permission")

// retry repeats an operation through outages and rate limits. A write may have landed though its
// reply was lost, so the operation must be one that can be done twice.
func (r *Repo) retry(ctx context.Context, what string, operation func() error) error {
	for attempt := 0; ; attempt++ {
		err := operation()
		if err == nil {
			return nil
		}
		reply := replyOf(err)
		wait, passing := pause(reply, err, attempt)
		if !passing || attempt == attempts-1 || wait > longestWait || ctx.Err() != nil {
			return r.explain(what, reply, err, passing)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return r.explain(what, reply, err, passing)
		}
	}
}

// refusal is what GitHub answered. Its StatusCode is 0 if no answer came.
type refusal struct {
	StatusCode int
	Header     http.Header
}

func replyOf(err error) refusal {
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal{e.Response.StatusCode, e.Response.Header}
	}
	if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		return refusal{e.Response.StatusCode, e.Response.Header}
	}
	if e, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return refusal{e.Response.StatusCode, e.Response.Header}
	}
	return refusal{}
}

// pause says whether a failure can pass, and how long GitHub asks to be left alone.
func pause(reply refusal, err error, attempt int) (wait time.Duration, passing bool) {
	if reply.StatusCode == 0 {
		return firstPause << attempt, true
	}
	if seconds, err := strconv.Atoi(reply.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return max(time.Until(limit.Rate.Reset.Time), 0) + time.Second, true
	}
	if _, ok := errors.AsType[*github.AbuseRateLimitError](err); ok || reply.StatusCode == http.StatusTooManyRequests {
		return time.Minute << attempt, true
	}
	return firstPause << attempt, reply.StatusCode >= http.StatusInternalServerError
}

func (r *Repo) explain(what string, reply refusal, err error, passing bool) error {
	text := r.access.Redact(err.Error())
	switch {
	case passing:
	case reply.StatusCode == http.StatusUnauthorized:
		text = "GitHub does not accept the token, which may have expired"
	// GitHub answers 404 for what a token may not see.
	case reply.StatusCode == http.StatusForbidden, reply.StatusCode == http.StatusNotFound:
		return fmt.Errorf("cannot %s: %w: it needs write access to the pull requests and statuses of %s/%s (%s)", what, ErrForbidden, r.owner, r.name, text)
	}
	return fmt.Errorf("cannot %s: %s", what, text)
}
