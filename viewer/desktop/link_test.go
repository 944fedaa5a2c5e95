package desktop

import (
	"net/url"
	"testing"

	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

func TestALinkOpensOnlyASavedConnection(t *testing.T) {
	app := testApp(t)
	server, _ := watched(t)
	stranger, signature := watched(t)
	connection := bucketAt(server)
	connection.Viewer = stranger.Endpoint + "/published/index.html?r=other"
	save(t, app, connection)

	elsewhere := "r=web&store=" + url.QueryEscape(server.Endpoint+"/onionskin/ui/")
	for link, want := range map[string]Opening{
		server.Endpoint + "/onionskin/ui/index.html?r=web": {Name: "Team", Query: "r=web"},
		stranger.Endpoint + "/published/?r=web":            {Name: "Team", Query: "r=web"},
		stranger.Endpoint + "/?" + elsewhere:               {Name: "Team", Query: elsewhere},
		"?r=web":                                           {Name: "Team", Query: "r=web"},
		stranger.Endpoint + "/onionskin/ui/?r=web":         {Unmatched: stranger.Endpoint + "/onionskin/ui", Query: "r=web"},
	} {
		if got, err := app.Open(link); got != want || err != nil {
			t.Errorf("%s gave %+v and %v", link, got, err)
		}
	}
	for _, text := range []string{stranger.Endpoint + "/blog", "AWS_SECRET_ACCESS_KEY=hush"} {
		_, err := app.openLink(text)
		wantError(t, err, errNoLink.Error())
	}
	if signature.Load() != "" {
		t.Errorf("a link's host got a request %s", signature.Load())
	}
}

func TestABucketsOwnAddressesAreRecognised(t *testing.T) {
	for address, want := range map[string]bool{
		"https://shots.s3.amazonaws.com/ui/index.html":        true,
		"https://shots.s3.eu-west-1.amazonaws.com/ui/":        true,
		"http://shots.s3-website-us-east-1.amazonaws.com/ui/": true,
		"https://s3.eu-west-1.amazonaws.com/shots/ui":         true,
		"https://shots.s3.amazonaws.com/ui2/":                 false,
		"https://shots.s3.amazonaws.com/":                     false,
		"https://myshots.s3.amazonaws.com/ui/":                false,
		"https://shots.s3.amazonaws.com.example.com/ui/":      false,
		"https://example.com/shots/ui/":                       false,
	} {
		link, _ := parseWebURL(address)
		if got := isServedAt(settings.Connection{Location: "s3://shots/ui/"}, link); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}
