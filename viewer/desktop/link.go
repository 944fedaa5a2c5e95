package desktop

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store/s3"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

var errNoLink = errors.New("that is not a viewer's link: one looks like https://host/index.html?r=acme/web&a=main&b=redesign")

// Open opens what the user typed: a viewer's link, s3://bucket/prefix or a folder.
func (a *App) Open(text string) (Opening, error) {
	if _, isWeb := parseWebURL(text); isWeb || strings.HasPrefix(text, "?") {
		return a.openLink(text)
	}
	connection := a.defaults
	connection.Location = text
	return a.openConnection(settle(connection), "")
}

// OpenClipboard opens the link that was copied. It is read here because the clipboard may hold keys.
func (a *App) OpenClipboard() (Opening, error) {
	text, err := a.clipboard()
	if err != nil {
		return Opening{}, err
	}
	return a.openLink(strings.TrimSpace(text))
}

// openLink only ever chooses among the saved connections. Anyone can write a link, so the host
// that it names is never contacted, and never becomes an endpoint.
func (a *App) openLink(text string) (Opening, error) {
	if query, bare := strings.CutPrefix(text, "?"); bare {
		if name := a.open.Load().name; name != "" {
			return Opening{Name: name, Query: query}, nil
		}
		return Opening{}, errors.New("a query alone does not say which store it is in: open the store first")
	}
	link, isWeb := parseWebURL(text)
	if !isWeb {
		return Opening{}, errNoLink
	}
	saved, err := a.settings.Read()
	if err != nil {
		return Opening{}, err
	}
	// A viewer can show a store that lies elsewhere.
	place, elsewhere := parseWebURL(link.Query().Get("store"))
	if !elsewhere {
		place = link
	}
	root := viewerRoot(place)
	for _, connection := range saved.Connections {
		if connection.Viewer == root || isServedAt(connection, place) {
			return a.openConnection(connection, link.RawQuery)
		}
	}
	if !link.Query().Has("r") {
		return Opening{}, errNoLink
	}
	return Opening{Query: link.RawQuery, Unmatched: root}, nil
}

func parseWebURL(text string) (*url.URL, bool) {
	parsed, err := url.Parse(text)
	return parsed, err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// viewerRoot is the same for every link into one viewer.
func viewerRoot(link *url.URL) string {
	return link.Scheme + "://" + strings.ToLower(link.Host) + storePath(link)
}

func storePath(link *url.URL) string {
	return strings.TrimRight(strings.TrimSuffix(link.Path, "/"+manifest.ViewerPageKey), "/")
}

// awsHost matches S3's regional, dual-stack and website hosts, after any bucket's name.
var awsHost = regexp.MustCompile(`(^|\.)s3([.-][a-z0-9-]+){0,2}\.amazonaws\.com$`)

const aws = "s3.amazonaws.com"

// isServedAt reports whether a link goes straight to a connection's bucket, named in the host or in the path.
func isServedAt(connection settings.Connection, link *url.URL) bool {
	location, inBucket := strings.CutPrefix(connection.Location, s3.Scheme)
	if !inBucket {
		return false
	}
	plain := func(host string) string { return awsHost.ReplaceAllString(strings.ToLower(host), "${1}"+aws) }
	endpoint := cmp.Or(connection.Endpoint, aws)
	if parsed, isWeb := parseWebURL(endpoint); isWeb {
		endpoint = parsed.Host
	}
	endpoint, location = plain(endpoint), strings.TrimRight(location, "/")
	bucket, _, _ := strings.Cut(location, "/")
	address := plain(link.Host) + storePath(link)
	return address == endpoint+"/"+location || address == bucket+"."+endpoint+strings.TrimPrefix(location, bucket)
}
