package capture

import (
	"context"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/source"
)

func (r *run) browserOptions() browser.Options {
	return browser.Options{Program: r.Settings.Browser, Offline: r.Settings.Offline, Route: r.route}
}

// route answers the source's own requests, and decides about the rest.
func (r *run) route(_ context.Context, request *browser.Request) browser.Answer {
	switch {
	case strings.HasPrefix(request.URL, r.Source.Origin+"/"):
		return serveFile(r.Source, request)
	case r.Settings.Offline:
		return browser.Answer{Refusal: browser.Blocked}
	}
	return browser.Answer{}
}

func serveFile(s *source.Source, request *browser.Request) browser.Answer {
	// A failure is cached too: the folder does not change during a run.
	header := http.Header{"Cache-Control": {"max-age=3600"}, "Content-Type": {"text/plain"}}
	refuse := func(status int) browser.Answer {
		return browser.Answer{Status: status, Header: header, Body: []byte(http.StatusText(status))}
	}
	address, err := url.Parse(request.URL)
	if err != nil {
		return refuse(http.StatusBadRequest)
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
