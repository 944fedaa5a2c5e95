package desktop

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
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
	if err := app.Open(Connection{Location: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "not a store") {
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
