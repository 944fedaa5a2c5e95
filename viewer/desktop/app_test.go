package desktop

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestOpenFindsAProjectsStoreAndKeepsItAfterAMistake(t *testing.T) {
	project := t.TempDir()
	folder := filepath.Join(project, ".onionskin")
	c, err := catalog.Open(t.Context(), catalog.Location{URL: folder})
	if err == nil {
		err = c.Create(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	app := newApp()
	indexStatus := func() int {
		response := httptest.NewRecorder()
		app.serve(response, httptest.NewRequest(http.MethodGet, "/index.json", nil))
		return response.Code
	}

	if status := indexStatus(); status != http.StatusNotFound {
		t.Errorf("with no store open, the index has status %d", status)
	}
	if err := app.Open(Connection{Location: project}); err != nil {
		t.Fatal(err)
	}
	if err := app.Open(Connection{Location: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "there is no store at") {
		t.Errorf("opening an empty folder: %v", err)
	}
	if location, status := app.Opening().Location, indexStatus(); location != folder || status != http.StatusOK {
		t.Errorf("%s is open, and its index has status %d", location, status)
	}
}

func TestBrowseRefusesOtherSchemes(t *testing.T) {
	for _, link := range []string{"file:///tmp/a", "javascript:alert(1)", "--help"} {
		if err := newApp().Browse(link); err == nil {
			t.Errorf("%s was opened", link)
		}
	}
}

func TestVariablesAndFlagsReachEveryStoreThatIsOpened(t *testing.T) {
	server := storetest.FakeS3(t)
	for _, entry := range server.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	// An app that ignored its own variable would end up here, and not at AWS.
	fallback := httptest.NewServer(http.NotFoundHandler())
	defer fallback.Close()
	t.Setenv("AWS_ENDPOINT_URL_S3", fallback.URL)
	t.Setenv("AWS_ENDPOINT_URL", fallback.URL)
	location := server.Config("shots")
	c, err := catalog.Open(t.Context(), location)
	if err == nil {
		err = c.Create(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}

	if app, err := fromArguments([]string{"--s3-path-style", location.URL, "?r=web"}, io.Discard); err != nil || app.Opening() != (Opening{location.URL, "r=web"}) {
		t.Errorf("opening from the command line: %v", err)
	}
	app, err := fromArguments(nil, io.Discard)
	if err == nil {
		err = app.Open(Connection{Location: location.URL})
	}
	if err != nil {
		t.Errorf("opening from the start screen: %v", err)
	}
	if app, err := fromArguments([]string{"--s3-profile", "ui"}, io.Discard); err != nil || app.defaults.Profile != "ui" {
		t.Errorf("the profile was not taken: %v", err)
	}
}
