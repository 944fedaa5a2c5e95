package desktop

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/viewer"
)

const openTimeout = 20 * time.Second

// Connection says where a store is. Credentials come from the environment, never from the page.
type Connection struct {
	Location string `json:"location"`
	Endpoint string `json:"endpoint"`
	Region   string `json:"region"`
}

// Opening is what the page shows first: a store and a link's query, or the start screen.
type Opening struct {
	Location string `json:"location"`
	Query    string `json:"query"`
}

// App has the methods that the page can call; frontend/src/host.ts declares them.
type App struct {
	window atomic.Pointer[context.Context]
	open   atomic.Pointer[openStore]
	query  string
	// defaults come from the flags and variables, and fill what a Connection leaves out.
	defaults catalog.Location
}

type openStore struct {
	location string
	handler  http.Handler
}

func newApp() *App {
	app := &App{}
	app.open.Store(&openStore{handler: viewer.Handler(nil, viewer.Desktop)})
	return app
}

func (a *App) serve(w http.ResponseWriter, r *http.Request) {
	a.open.Load().handler.ServeHTTP(w, r)
}

// Opening returns the open store, and the link that the app was started with.
func (a *App) Opening() Opening {
	return Opening{a.open.Load().location, a.query}
}

// Open shows another store, unless it cannot be read. A project's folder stands for the default
// store inside it.
func (a *App) Open(connection Connection) error {
	location := a.defaults
	location.URL = cmp.Or(connection.Location, location.URL)
	location.Endpoint = cmp.Or(connection.Endpoint, location.Endpoint)
	location.Region = cmp.Or(connection.Region, location.Region)
	if inner := filepath.Join(location.URL, config.Default().Store); !strings.Contains(location.URL, "://") && isFolder(inner) {
		location.URL = inner
	}
	ctx, cancel := context.WithTimeout(context.Background(), openTimeout)
	defer cancel()
	c, err := catalog.Open(ctx, location)
	if err != nil {
		return err
	}
	if err := c.Require(ctx); err != nil {
		return err
	}
	a.open.Store(&openStore{location.URL, viewer.Handler(c, viewer.Desktop)})
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ChooseFolder asks for a folder, and returns "" if none was chosen.
func (a *App) ChooseFolder() (string, error) {
	return runtime.OpenDirectoryDialog(*a.window.Load(), runtime.OpenDialogOptions{Title: "Open a store", ShowHiddenFiles: true})
}

// Browse opens a web page in the user's browser, so that no other site runs in this window.
func (a *App) Browse(link string) error {
	if parsed, err := url.Parse(link); err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%q is not an http or https URL", link)
	}
	runtime.BrowserOpenURL(*a.window.Load(), link)
	return nil
}

// SetTitle names the window.
func (a *App) SetTitle(title string) {
	runtime.WindowSetTitle(*a.window.Load(), title)
}
