package desktop

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zalando/go-keyring"

	"github.com/onionskin/onionskin/backend/store/storetest"
	"github.com/onionskin/onionskin/viewer/desktop/keys"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

func bucketAt(server storetest.Server) settings.Connection {
	return settings.Connection{Name: "Team", Location: server.Config("ui").URL, Endpoint: server.Endpoint}
}

func library(t *testing.T, app *App) Library {
	t.Helper()
	l, err := app.Library()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// save returns the connection as it was saved.
func save(t *testing.T, app *App, connection settings.Connection) settings.Connection {
	t.Helper()
	if connection.Keychain {
		if _, err := app.ImportKeys("environment"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := app.SaveConnection(connection); err != nil {
		t.Fatal(err)
	}
	all := library(t, app).Connections
	return all[len(all)-1]
}

// watched starts a server with a store, and records how its last request was signed.
func watched(t *testing.T) (storetest.Server, *atomic.Value) {
	t.Helper()
	var signature atomic.Value
	server := storetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			signature.Store("by " + r.Header.Get("Authorization"))
			next.ServeHTTP(w, r)
		})
	})
	createStore(t, server.Config("ui"))
	signature.Store("")
	return server, &signature
}

func saveWithKeys(t *testing.T, app *App, server storetest.Server) settings.Connection {
	t.Helper()
	connection := bucketAt(server)
	connection.Keychain = true
	return save(t, app, connection)
}

func TestKeysAreKeptOnlyInTheKeychain(t *testing.T) {
	app := testApp(t)
	server, signature := watched(t)
	connection := saveWithKeys(t, app, server)
	app.Visit("r=web&a=main&b=next")

	file, fileErr := os.ReadFile(app.settings.Path)
	page, pageErr := json.Marshal(library(t, app))
	if all := string(file) + string(page); fileErr != nil || pageErr != nil || strings.Contains(all, storetest.SecretKey) || strings.Contains(all, storetest.AccessKey) {
		t.Errorf("the file and the page get %s (%v, %v)", all, fileErr, pageErr)
	}

	t.Setenv("AWS_ACCESS_KEY_ID", "another")
	signature.Store("")
	opening, err := app.OpenPlace(library(t, app).Recents[0])
	if err != nil || opening != (Opening{Name: "Team", Query: "r=web&a=main&b=next"}) || !strings.Contains(signature.Load().(string), storetest.AccessKey) {
		t.Errorf("reopening gave %+v and %v, signed %s", opening, err, signature.Load())
	}

	if err := app.remove(connection); err != nil {
		t.Fatal(err)
	}
	_, err = keys.Load(connection.ID, connection.Endpoint)
	wantError(t, err, "has no keys")
	if l := library(t, app); len(l.Connections)+len(l.Recents) > 0 || app.Opening().Name != "" {
		t.Errorf("%+v is left, and %q is open", l, app.Opening().Name)
	}
}

func TestEditingNeverSendsSavedKeysElsewhere(t *testing.T) {
	app := testApp(t)
	server, _ := watched(t)
	other, signature := watched(t)
	connection := saveWithKeys(t, app, server)

	moved := connection
	moved.Endpoint = other.Endpoint
	_, err := app.SaveConnection(moved)
	wantError(t, err, "for another endpoint")
	if signature.Load() != "" {
		t.Errorf("the other server got a request %s", signature.Load())
	}

	connection.Name = "Renamed"
	if opening, err := app.SaveConnection(connection); err != nil || opening.Name != "Renamed" || len(library(t, app).Connections) != 1 {
		t.Errorf("renaming gave %+v and %v", opening, err)
	}
	connection.Keychain = false
	save(t, app, connection)
	_, err = keys.Load(connection.ID, connection.Endpoint)
	wantError(t, err, "has no keys")
}

func TestNothingIsSavedWithoutAKeychainOrAStore(t *testing.T) {
	app := testApp(t)
	server, _ := watched(t)
	connection := bucketAt(server)
	connection.Location += "/mistyped"
	_, err := app.SaveConnection(connection)
	wantError(t, err, "there is no store at")

	if _, err := app.ImportKeys("environment"); err != nil {
		t.Fatal(err)
	}
	keyring.MockInitWithError(errors.New("no secret service"))
	_, err = app.ImportKeys("environment")
	wantError(t, err, "keychain is not available")
	connection = bucketAt(server)
	connection.Keychain = true
	_, err = app.SaveConnection(connection)
	wantError(t, err, "keychain is not available")
	if saved := library(t, app).Connections; len(saved) > 0 {
		t.Errorf("%+v was saved", saved)
	}
}
