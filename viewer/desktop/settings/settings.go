// Package settings is what the desktop app remembers between runs. None of it is secret: it has
// no field that could hold a key.
package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/onionskin/onionskin/viewer/desktop/private"
)

const maxRecents = 10

// Settings is the content of the file.
type Settings struct {
	Connections []Connection `json:"connections,omitempty"`
	// Recents has the newest first.
	Recents []Recent `json:"recents,omitempty"`
	Window  Window   `json:"window,omitzero"`
}

// Connection says where a store is and how to sign in. Only a saved one has an ID.
type Connection struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Location is a folder or s3://bucket/prefix.
	Location     string `json:"location"`
	Endpoint     string `json:"endpoint,omitempty"`
	Region       string `json:"region,omitempty"`
	PathStyle    bool   `json:"pathStyle,omitempty"`
	Profile      string `json:"profile,omitempty"`
	InstanceRole bool   `json:"instanceRole,omitempty"`
	// Keychain is set when the system's keychain has its keys, under the ID.
	Keychain bool `json:"keychain,omitempty"`
	// Viewer is the address of the store's published viewer. It is compared with links, never contacted.
	Viewer string `json:"viewer,omitempty"`
}

// Recent is a store, a comparison in it, or a pair of images or folders.
type Recent struct {
	Store Connection `json:"store,omitzero"`
	Query string     `json:"query,omitempty"`
	// Base and Head are paths.
	Base string    `json:"base,omitempty"`
	Head string    `json:"head,omitempty"`
	Time time.Time `json:"time,omitzero"`
}

// Window is the window's size when it is not maximised.
type Window struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised,omitempty"`
}

// Connection finds a saved connection.
func (s *Settings) Connection(id string) (Connection, bool) {
	if i := s.index(id); i >= 0 {
		return s.Connections[i], true
	}
	return Connection{}, false
}

func (s *Settings) index(id string) int {
	return slices.IndexFunc(s.Connections, func(c Connection) bool { return c.ID == id })
}

// Put adds a connection, or replaces the one with its ID, in the recents too.
func (s *Settings) Put(connection Connection) {
	if i := s.index(connection.ID); i >= 0 {
		s.Connections[i] = connection
	} else {
		s.Connections = append(s.Connections, connection)
	}
	for i, recent := range s.Recents {
		if recent.Store.ID == connection.ID {
			s.Recents[i].Store = connection
		}
	}
}

// Remove forgets a connection and what was opened in it.
func (s *Settings) Remove(id string) {
	s.Connections = slices.DeleteFunc(s.Connections, func(c Connection) bool { return c.ID == id })
	s.Recents = slices.DeleteFunc(s.Recents, func(r Recent) bool { return r.Store.ID == id })
}

// Visit puts a place first among the recents.
func (s *Settings) Visit(place Recent) {
	others := slices.DeleteFunc(s.Recents, func(r Recent) bool {
		r.Time = place.Time
		return r == place
	})
	s.Recents = append([]Recent{place}, others[:min(len(others), maxRecents-1)]...)
}

// File holds the settings. It is read afresh for each change, since another window may have written it.
type File struct {
	Path string
	mu   sync.Mutex
}

// Read returns the settings, which are empty until the first change.
func (f *File) Read() (Settings, error) {
	var s Settings
	data, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return Settings{}, fmt.Errorf("the settings in %s are damaged (%w): mend the file or delete it", f.Path, err)
	}
	return s, nil
}

// Update changes the settings whole or not at all. It leaves a damaged file for its owner to mend.
func (f *File) Update(change func(*Settings)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	s, err := f.Read()
	if err != nil {
		return err
	}
	change(&s)
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return private.WriteFile(f.Path, append(data, '\n'))
}
