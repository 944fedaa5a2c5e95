package outside

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/guard"
)

// A failure is replayed to every page, so it is worth making sure of.
var retryPauses = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond}

// Nothing in these refers to its own URL, so a redirect can be followed unseen. That lets the URL
// that the page knows be frozen, even if it leads somewhere else each time.
var selfContained = []string{"Image", "Font", "Media"}

// FetchOwn gets a file of the source itself, which is neither kept nor frozen. The browser sees
// any redirect, and with it the router.
func (r *Replayer) FetchOwn(request *browser.Request) browser.Answer {
	own := *request
	own.Type = "Other"
	return r.fetch(&own)
}

func (r *Replayer) fetch(request *browser.Request) browser.Answer {
	answer := r.fetchOnce(request)
	for _, pause := range retryPauses {
		if r.ctx.Err() != nil || answer.Refusal != browser.Unreachable && answer.Status < http.StatusInternalServerError {
			break
		}
		time.Sleep(pause)
		answer = r.fetchOnce(request)
	}
	return answer
}

func (r *Replayer) fetchOnce(request *browser.Request) browser.Answer {
	failed := browser.Answer{Refusal: browser.Unreachable}
	outgoing, err := http.NewRequestWithContext(r.ctx, http.MethodGet, request.URL, nil)
	if err != nil {
		return failed
	}
	outgoing.Header = request.Header.Clone()
	// The answer must be whole and plain, to serve any page.
	for _, name := range []string{"Accept-Encoding", "Range", "If-Range", "If-None-Match", "If-Modified-Since"} {
		outgoing.Header.Del(name)
	}
	client := http.Client{Transport: r.Transport, Timeout: r.timeout}
	if !slices.Contains(selfContained, request.Type) {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(outgoing)
	if errors.As(err, new(guard.Refusal)) {
		return browser.Answer{Refusal: browser.Blocked}
	}
	if err != nil {
		return failed
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, browser.MaxBody+1))
	if err != nil {
		return failed
	}
	if len(body) > browser.MaxBody {
		return browser.Answer{Status: http.StatusRequestEntityTooLarge, Header: http.Header{}}
	}
	if slices.Contains(selfContained, request.Type) {
		// A CDN's own cookie would make later requests to it look like credentialed ones.
		response.Header.Del("Set-Cookie")
	}
	return browser.Answer{Status: response.StatusCode, Header: response.Header, Body: body}
}
