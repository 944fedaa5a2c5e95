package desktop

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// testApp has settings, a cache and a keychain of its own.
func testApp(t *testing.T) *App {
	t.Helper()
	keyring.MockInit()
	// An app that lost its endpoint would end up here, and not at AWS.
	fallback := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(fallback.Close)
	t.Setenv("AWS_ENDPOINT_URL_S3", fallback.URL)
	t.Setenv("AWS_ENDPOINT_URL", fallback.URL)
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_REGION", storetest.Region)
	t.Setenv("AWS_ACCESS_KEY_ID", storetest.AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", storetest.SecretKey)
	t.Setenv("AWS_SESSION_TOKEN", "")
	t.Setenv("ONIONSKIN_STORE", "")
	app := newApp(t.TempDir(), t.TempDir())
	t.Cleanup(app.closeStore)
	return app
}

func createStore(t *testing.T, location catalog.Location) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Open(t.Context(), location)
	if err == nil {
		err = c.Create(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func get(app *App, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	app.serve(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestOpenFindsAProjectsStoreAndKeepsItAfterAMistake(t *testing.T) {
	app, project := testApp(t), filepath.Join(t.TempDir(), "web")
	folder := filepath.Join(project, ".onionskin")
	createStore(t, catalog.Location{URL: folder})

	if status := get(app, "/index.json").Code; status != http.StatusNotFound {
		t.Errorf("with no store open, the index has status %d", status)
	}
	t.Chdir(project)
	if _, err := app.Open("."); err != nil {
		t.Fatal(err)
	}
	_, err := app.Open(t.TempDir())
	wantError(t, err, "there is no store at")
	if name, status := app.Opening().Name, get(app, "/index.json").Code; name != "web" || status != http.StatusOK {
		t.Errorf("%s is open, and its index has status %d", name, status)
	}
	if recents := library(t, app).Recents; len(recents) != 1 || recents[0].Store.Location != folder {
		t.Errorf("the recents are %+v", recents)
	}
}

func TestBrowseRefusesOtherSchemes(t *testing.T) {
	for _, link := range []string{"file:///tmp/a", "javascript:alert(1)", "--help"} {
		wantError(t, testApp(t).Browse(link), "is not an http or https URL")
	}
}

func TestVariablesAndFlagsReachEveryStoreThatIsNotSaved(t *testing.T) {
	server := storetest.FakeS3(t)
	t.Setenv("ONIONSKIN_S3_ENDPOINT", server.Endpoint)
	location := server.Config("shots")
	createStore(t, location)

	app := testApp(t)
	if err := app.applyArguments([]string{"--s3-path-style", location.URL, "?r=web"}, io.Discard); err != nil || app.Opening() != (Opening{Name: "onionskin/shots", Query: "r=web"}) {
		t.Errorf("opening from the command line: %v", err)
	}
	if query := app.Opening().Query; query != "" {
		t.Errorf("a reloaded page is sent back to %q", query)
	}
	app = testApp(t)
	err := app.applyArguments(nil, io.Discard)
	if err == nil {
		_, err = app.Open(location.URL)
	}
	if err != nil {
		t.Errorf("opening from the start screen: %v", err)
	}
	if err := app.applyArguments([]string{"--s3-profile", "ui"}, io.Discard); err != nil || app.defaults.Profile != "ui" {
		t.Errorf("the profile was not taken: %v", err)
	}
}

func TestABucketsBlobsAreServedFromTheCache(t *testing.T) {
	app, server := testApp(t), storetest.FakeS3(t)
	c := createStore(t, server.Config("ui"))
	blob, err := c.Repo("web").PutBlob(t.Context(), []byte("pixels"), ".png")
	if err != nil {
		t.Fatal(err)
	}
	save(t, app, bucketAt(server))
	key := c.Repo("web").BlobKey(blob)
	for _, from := range []string{"bucket", "cache"} {
		if body := get(app, "/"+key).Body.String(); body != "pixels" {
			t.Errorf("the %s gave %q", from, body)
		}
		if err := c.Store().Delete(t.Context(), key); err != nil {
			t.Fatal(err)
		}
	}
	if err := app.ClearCache(); err != nil || get(app, "/"+key).Code != http.StatusNotFound {
		t.Errorf("the cache was not cleared: %v", err)
	}
}
