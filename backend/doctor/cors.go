package doctor

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store/s3"
)

// cors asks for an object as a viewer on another origin would.
func (p Patient) cors(ctx context.Context, bucket *s3.Store) Check {
	const name = "CORS"
	origin, address := "", ""
	if viewer, err := url.Parse(p.Config.ViewerURL); err == nil && viewer.Query().Has("store") {
		origin, address = source.OriginOf(viewer), strings.TrimSuffix(viewer.Query().Get("store"), "/")+"/"+manifest.IndexKey
	} else if bucket != nil {
		address = bucket.URL(manifest.IndexKey)
	}
	if p.Origin != "" {
		given, err := url.Parse(p.Origin)
		if err != nil || given.Host == "" {
			return found(name, Failure, "%q is not an origin", p.Origin).mendBy("Write --origin like https://viewer.example.com.")
		}
		origin = source.OriginOf(given)
	}
	if origin == "" || address == "" {
		return found(name, Skipped, "only a viewer that is served apart from its bucket needs it; name one with --origin")
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	var reply *http.Response
	if err == nil {
		request.Header.Set("Origin", origin)
		reply, err = http.DefaultClient.Do(request)
	}
	if err != nil {
		return found(name, Failure, "%v", err).mendBy("Check the store's address in viewerUrl.")
	}
	defer reply.Body.Close()
	allowed := reply.Header.Get("Access-Control-Allow-Origin")
	switch {
	case allowed != "*" && allowed != origin && source.OriginOf(request.URL) != origin:
		return found(name, Failure, "a viewer at %s may not read the store", origin).
			mendBy(`Add this rule to the bucket: [{"AllowedOrigins": [%q], "AllowedMethods": ["GET", "HEAD"], "AllowedHeaders": ["*"]}]`, origin)
	case reply.StatusCode != http.StatusOK:
		return found(name, Warning, "%s is allowed, but without signing in the index answers %s", origin, reply.Status).
			mendBy("Run onionskin publish, and open the store to its readers as docs/ci.md describes.")
	}
	return found(name, OK, "a viewer at %s can read the store", origin)
}
