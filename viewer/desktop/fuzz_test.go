package desktop

import (
	"strings"
	"testing"

	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

// A link is matched to a bucket only at that bucket's host, and its query plays no part.
func FuzzLink(f *testing.F) {
	f.Add("https://shots.s3.eu-west-2.amazonaws.com/ui/index.html?r=web")
	f.Add("http://me@S3.amazonaws.com/shots/ui//#a")
	f.Fuzz(func(t *testing.T, text string) {
		link, isWeb := parseWebURL(text)
		if !isWeb {
			return
		}
		served := isServedAt(settings.Connection{Location: "s3://shots/ui"}, link)
		if served && (!strings.HasSuffix(strings.ToLower(link.Host), ".amazonaws.com") || !strings.Contains(link.Path, "/ui")) {
			t.Fatalf("%q passes for the bucket", text)
		}
		bare := *link
		bare.RawQuery, bare.Fragment, bare.User = "r=other", "", nil
		if again, isWeb := parseWebURL(bare.String()); !isWeb || viewerRoot(again) != viewerRoot(link) {
			t.Fatalf("%q and %q are different viewers", text, &bare)
		}
	})
}
