package desktop

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/store/s3"
	"github.com/onionskin/onionskin/viewer"
	"github.com/onionskin/onionskin/viewer/desktop/cache"
	"github.com/onionskin/onionskin/viewer/desktop/keys"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

const (
	openTimeout = 20 * time.Second
	cacheLimit  = 1 << 30
)

// App has the methods that the page can call; frontend/src/host.ts declares them. None of them
// takes or returns a key.
type App struct {
	window   atomic.Pointer[context.Context]
	open     atomic.Pointer[openStore]
	settings *settings.File
	cache    *cache.Cache
	// imported holds keys from their import until their connection is saved.
	imported atomic.Pointer[keys.Keys]
	// defaults come from the flags and variables. They apply to a bucket that is not saved.
	defaults settings.Connection
	// first is what the command line asked for, until the page has taken it.
	first atomic.Pointer[Opening]
}

// Opening tells the page what to show. With no name it is the start screen.
type Opening struct {
	// Name is that of the open store.
	Name  string `json:"name"`
	Query string `json:"query"`
	// Unmatched is the address of a link whose store the user has to choose.
	Unmatched string `json:"unmatched,omitempty"`
}

type openStore struct {
	name       string
	handler    http.Handler
	connection settings.Connection
	// scratch is the temporary store of a comparison of files.
	scratch *scratch.Folder
}

func newApp(settingsFolder, cacheFolder string) *App {
	app := &App{
		settings: &settings.File{Path: filepath.Join(settingsFolder, "onionskin", "desktop.json")},
		cache:    &cache.Cache{Folder: filepath.Join(cacheFolder, "onionskin", "blobs"), Limit: cacheLimit},
	}
	app.closeStore()
	return app
}

func (a *App) serve(w http.ResponseWriter, r *http.Request) {
	a.open.Load().handler.ServeHTTP(w, r)
}

// Opening returns what a page that has just loaded should show.
func (a *App) Opening() Opening {
	if first := a.first.Swap(nil); first != nil {
		return *first
	}
	return Opening{Name: a.open.Load().name}
}

func (a *App) show(next *openStore) {
	if previous := a.open.Swap(next); previous != nil {
		_ = previous.scratch.Remove()
	}
}

func (a *App) closeStore() {
	a.show(&openStore{handler: viewer.Handler(nil, viewer.Desktop)})
}

// openConnection shows another store, unless it cannot be read.
func (a *App) openConnection(connection settings.Connection, query string) (Opening, error) {
	var k keys.Keys
	if connection.Keychain {
		var err error
		if k, err = keys.Load(connection.ID, connection.Endpoint); err != nil {
			return Opening{}, err
		}
	}
	next, err := a.connect(connection, k)
	if err != nil {
		return Opening{}, err
	}
	a.show(next)
	if connection.ID == "" {
		a.remember(settings.Recent{Store: connection})
	}
	return Opening{Name: next.name, Query: query}, nil
}

func (a *App) connect(connection settings.Connection, k keys.Keys) (*openStore, error) {
	ctx, cancel := context.WithTimeout(context.Background(), openTimeout)
	defer cancel()
	c, err := a.openCatalog(ctx, catalog.Location{
		URL: connection.Location, Endpoint: connection.Endpoint, Region: connection.Region, PathStyle: connection.PathStyle,
		Profile: connection.Profile, InstanceRole: connection.InstanceRole,
		AccessKey: k.Access, SecretKey: k.Secret, SessionToken: k.Token,
	})
	if err != nil {
		return nil, err
	}
	if err := c.Require(ctx); err != nil {
		return nil, err
	}
	return &openStore{name: connection.Name, handler: viewer.Handler(c, viewer.Desktop), connection: connection}, nil
}

func (a *App) openCatalog(ctx context.Context, location catalog.Location) (*catalog.Catalog, error) {
	if !isBucket(location.URL) {
		return catalog.Open(ctx, location)
	}
	bucket, err := s3.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return catalog.New(ctx, a.cache.Wrap(bucket))
}

// settle gives a connection its name, and a folder's the one path that holds from anywhere. A
// project's folder stands for the default store inside it.
func settle(connection settings.Connection) settings.Connection {
	name := strings.Trim(strings.TrimPrefix(connection.Location, s3.Scheme), "/")
	if folder, err := filepath.Abs(expandHome(connection.Location)); err == nil && isFolder(folder) {
		inner := config.Default().Store
		if isFolder(filepath.Join(folder, inner)) {
			folder = filepath.Join(folder, inner)
		}
		connection = settings.Connection{ID: connection.ID, Name: connection.Name, Location: folder, Viewer: connection.Viewer}
		if name = filepath.Base(folder); name == inner {
			name = filepath.Base(filepath.Dir(folder))
		}
	}
	if connection.Name == "" {
		connection.Name = name
	}
	return connection
}

func expandHome(path string) string {
	rest, short := strings.CutPrefix(filepath.ToSlash(path), "~/")
	if home, err := os.UserHomeDir(); short && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

func isBucket(location string) bool { return strings.HasPrefix(location, s3.Scheme) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
