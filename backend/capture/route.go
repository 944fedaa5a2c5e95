package capture

import (
	"bytes"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/outside"
	"github.com/onionskin/onionskin/backend/source"
)

// router answers the source's own requests, and hands the rest to the replayer.
type router struct {
	source  *source.Source
	plan    *plan
	outside *outside.Replayer
	images  *imageHashes
	// abort ends the run.
	abort func(error)
	// own holds the origins that pages are served from. What comes from them is the subject
	// itself, so it is never replayed or frozen.
	own sync.Map
	// background hears of the requests that no tab sees.
	background atomic.Pointer[affected.Tracer]
}

// browserOptions also takes note of the source's origins.
func (r *router) browserOptions() browser.Options {
	options := browser.Options{Program: r.plan.Browser, Offline: r.plan.Offline, Route: r.route}
	if r.source.Files != nil {
		return options
	}
	for _, subject := range append([]source.Subject{{URL: r.source.Origin}}, r.source.Subjects...) {
		if address, err := url.Parse(subject.URL); err == nil && address.Host != "" {
			if _, known := r.own.LoadOrStore(source.OriginOf(address), true); !known {
				options.Hosts = append(options.Hosts, address.Hostname())
			}
		}
	}
	return options
}

// No script reaches inside an SVG image, so this is added to it to end its CSS animations.
const stillSVGStyle = "<style>*{animation-duration:0s!important;animation-delay:0s!important}</style>"

func (r *router) route(request *browser.Request) browser.Answer {
	answer := r.answer(request)
	if tracer := r.background.Load(); tracer != nil && request.Background {
		tracer.SawBackground(request.URL)
	}
	if request.Type == "Image" && answer.Status == http.StatusOK && r.plan.Causes {
		r.images.add(request.URL, answer.Body)
	}
	if request.Type == "Image" && strings.HasPrefix(answer.Header.Get("Content-Type"), "image/svg") && bytes.Contains(answer.Body, []byte("keyframes")) {
		if end := bytes.LastIndex(answer.Body, []byte("</svg>")); end >= 0 {
			answer.Body = slices.Concat(answer.Body[:end], []byte(stillSVGStyle), answer.Body[end:])
			answer.Header = answer.Header.Clone()
			answer.Header.Del("Content-Length")
		}
	}
	return answer
}

func (r *router) answer(request *browser.Request) browser.Answer {
	address, err := url.Parse(request.URL)
	if err != nil {
		return browser.Answer{Refusal: browser.Blocked}
	}
	origin := source.OriginOf(address)
	if origin == r.source.Origin {
		if r.source.Files != nil {
			return serveFile(r.source, address)
		}
		for name, values := range r.source.Header {
			request.Header[name] = values
		}
	} else {
		r.stripCredentials(request.Header)
	}
	if request.Type == "Document" && !request.Subframe && !r.plan.Offline && isSameSite(origin, r.source.Origin) {
		r.own.Store(origin, true)
	}
	if _, own := r.own.Load(origin); own {
		if request.Type == "Image" && path.Ext(address.Path) == ".svg" {
			return r.outside.FetchOwn(request)
		}
		return browser.Answer{Header: request.Header}
	}
	answer, err := r.outside.Answer(request)
	if err != nil {
		r.abort(err)
		return browser.Answer{Refusal: browser.Unreachable}
	}
	return answer
}

// isSameSite holds for a site that has only moved to https, or to or from www.
func isSameSite(a, b string) bool {
	host := func(origin string) string {
		_, host, _ := strings.Cut(origin, "://")
		return strings.TrimPrefix(host, "www.")
	}
	return host(a) == host(b)
}

// stripCredentials removes what a redirect, or a cookie's blindness to ports, has carried along.
func (r *router) stripCredentials(header http.Header) {
	for name := range r.source.Header {
		if header.Get(name) == r.source.Header.Get(name) {
			header.Del(name)
		}
	}
	cookies := slices.DeleteFunc(strings.Split(header.Get("Cookie"), "; "), func(cookie string) bool {
		name, value, _ := strings.Cut(cookie, "=")
		ours, set := r.source.Cookies[name]
		return cookie == "" || set && ours == value
	})
	if header.Del("Cookie"); len(cookies) > 0 {
		header.Set("Cookie", strings.Join(cookies, "; "))
	}
}

func serveFile(s *source.Source, address *url.URL) browser.Answer {
	header := http.Header{"Cache-Control": {"max-age=3600"}, "Content-Type": {"text/plain"}}
	refuse := func(status int) browser.Answer {
		return browser.Answer{Status: status, Header: header, Body: []byte(http.StatusText(status))}
	}
	info, name, addSlash := s.Lookup(address.Path)
	switch {
	case info == nil:
		return refuse(http.StatusNotFound)
	case addSlash:
		header.Set("Location", address.JoinPath("/").String())
		return refuse(http.StatusMovedPermanently)
	case info.Size() > browser.MaxBody:
		return refuse(http.StatusRequestEntityTooLarge)
	}
	body, err := fs.ReadFile(s.Files, name)
	if err != nil {
		return refuse(http.StatusForbidden)
	}
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	return browser.Answer{Status: http.StatusOK, Header: header, Body: body}
}
