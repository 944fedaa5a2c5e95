package manifest

import "time"

// Index is the root index.json: every repo, with its recent builds and results.
type Index struct {
	Format      int         `json:"format"`
	GeneratedAt time.Time   `json:"generatedAt"`
	WindowDays  int         `json:"windowDays"`
	Repos       []RepoEntry `json:"repos"`
}

// RepoEntry lists a repo's builds and results, newest first.
type RepoEntry struct {
	Name string `json:"name"`
	// Dir is the first segment of the repo's keys.
	Dir     string       `json:"dir"`
	Builds  []BuildInfo  `json:"builds"`
	Results []ResultInfo `json:"results"`
}

// RepoIndex is a repo's own index.json: all that the repo retains, since a static host cannot list.
type RepoIndex struct {
	Format int `json:"format"`
	RepoEntry
	// Approvals are newest first.
	Approvals []Approval `json:"approvals"`
	// Unreadable lists the objects that were left out.
	Unreadable []Unreadable `json:"unreadable,omitempty"`
	// Versions holds the store's version of each object that was read, by key, so that the next
	// update fetches only what changed.
	Versions map[string]string `json:"versions,omitempty"`
}

// Unreadable names a stored object that is not what its key says, and why.
type Unreadable struct {
	Key   string `json:"key"`
	Error string `json:"error"`
}
