package desktop

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/onionskin/onionskin/viewer/desktop/keys"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

// Library is what the start screen lists.
type Library struct {
	settings.Settings
	// Defaults start a new connection's form.
	Defaults   settings.Connection `json:"defaults"`
	Profiles   []string            `json:"profiles,omitempty"`
	CacheBytes int64               `json:"cacheBytes"`
}

// Library returns the saved connections and the recents.
func (a *App) Library() (Library, error) {
	saved, err := a.settings.Read()
	return Library{saved, a.defaults, keys.Profiles(), a.cache.Size()}, err
}

func (a *App) saved(id string) (settings.Connection, error) {
	saved, err := a.settings.Read()
	if err != nil {
		return settings.Connection{}, err
	}
	connection, found := saved.Connection(id)
	if !found {
		return connection, errors.New("that connection has been removed")
	}
	return connection, nil
}

// OpenPlace opens a saved connection, or one of the recents.
func (a *App) OpenPlace(place settings.Recent) (Opening, error) {
	if place.Base != "" {
		return a.compare(place.Base, place.Head)
	}
	if place.Store.ID != "" {
		var err error
		if place.Store, err = a.saved(place.Store.ID); err != nil {
			return Opening{}, err
		}
	}
	return a.openConnection(place.Store, place.Query)
}

// SaveConnection opens a connection, and saves it only if that worked.
func (a *App) SaveConnection(connection settings.Connection) (Opening, error) {
	for _, text := range []*string{&connection.Name, &connection.Location, &connection.Endpoint, &connection.Region, &connection.Viewer} {
		*text = strings.TrimSpace(*text)
	}
	if connection.Location == "" {
		return Opening{}, errors.New("a connection needs a folder or s3://bucket/prefix")
	}
	connection = settle(connection)
	if connection.Viewer != "" {
		address, ok := parseWebURL(connection.Viewer)
		if !ok {
			return Opening{}, errors.New("a viewer's address starts with https:// or http://")
		}
		connection.Viewer = viewerRoot(address)
	}
	current, err := a.settings.Read()
	if err != nil {
		return Opening{}, err
	}
	previous, known := current.Connection(connection.ID)
	if !known {
		connection.ID = strings.ToLower(rand.Text())
	}
	k, err := a.keysFor(connection)
	if err != nil {
		return Opening{}, err
	}
	next, err := a.connect(connection, k)
	if err != nil {
		return Opening{}, err
	}
	if connection.Keychain {
		err = keys.Save(connection.ID, connection.Endpoint, k)
	} else if previous.Keychain {
		err = keys.Delete(connection.ID)
	}
	if err != nil {
		return Opening{}, err
	}
	if err := a.settings.Update(func(s *settings.Settings) { s.Put(connection) }); err != nil {
		return Opening{}, err
	}
	a.DiscardKeys()
	a.show(next)
	return Opening{Name: next.name}, nil
}

func (a *App) keysFor(connection settings.Connection) (keys.Keys, error) {
	if !connection.Keychain {
		return keys.Keys{}, nil
	}
	if imported := a.imported.Load(); imported != nil {
		return *imported, nil
	}
	return keys.Load(connection.ID, connection.Endpoint)
}

// ImportKeys reads keys from the "clipboard", a "file" or the "environment", for the connection
// that is saved next. It returns a hint of which they are, or "" if no file was chosen.
func (a *App) ImportKeys(from string) (string, error) {
	if err := keys.Available(); err != nil {
		return "", err
	}
	k, err := a.readKeys(from)
	if err != nil || k.Access == "" {
		return "", err
	}
	a.imported.Store(&k)
	return k.Hint(), nil
}

func (a *App) readKeys(from string) (keys.Keys, error) {
	switch from {
	case "environment":
		return keys.FromEnvironment()
	case "clipboard":
		text, err := a.clipboard()
		if err != nil {
			return keys.Keys{}, err
		}
		return keys.Parse(text)
	case "file":
		path, err := a.chooseFile("Import keys")
		if path == "" || err != nil {
			return keys.Keys{}, err
		}
		return keys.FromFile(path)
	default:
		return keys.Keys{}, fmt.Errorf("keys cannot be imported from %q", from)
	}
}

// DiscardKeys drops keys that were imported and not saved.
func (a *App) DiscardKeys() { a.imported.Store(nil) }

// RemoveConnection asks first, then forgets a connection and its keys. It returns the store that is still open.
func (a *App) RemoveConnection(id string) (Opening, error) {
	connection, err := a.saved(id)
	if err != nil {
		return Opening{}, err
	}
	sure, err := a.confirm("Remove this connection?", "Its settings and saved keys are removed from this computer. The store is not changed.")
	if sure {
		err = a.remove(connection)
	}
	return a.Opening(), err
}

// remove keeps a connection whose keys it could not delete, or nothing would lead to them.
func (a *App) remove(connection settings.Connection) error {
	if connection.Keychain {
		if err := keys.Delete(connection.ID); err != nil {
			return err
		}
	}
	if a.open.Load().connection.ID == connection.ID {
		a.closeStore()
	}
	return a.settings.Update(func(s *settings.Settings) { s.Remove(connection.ID) })
}

// Visit adds a comparison in the open store to the recents.
func (a *App) Visit(query string) {
	if connection := a.open.Load().connection; connection.Location != "" {
		a.remember(settings.Recent{Store: connection, Query: query})
	}
}

// remember is no reason for an opening to fail. Library reports settings that are damaged.
func (a *App) remember(place settings.Recent) {
	place.Time = time.Now().UTC().Truncate(time.Second)
	_ = a.settings.Update(func(s *settings.Settings) { s.Visit(place) })
}

// ClearRecents empties the list of recents.
func (a *App) ClearRecents() error {
	return a.settings.Update(func(s *settings.Settings) { s.Recents = nil })
}

// ClearCache deletes the copies of images that are kept on disk.
func (a *App) ClearCache() error { return a.cache.Clear() }
