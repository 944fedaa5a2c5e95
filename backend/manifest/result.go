package manifest

import "time"

// Result is a recorded comparison of two builds. It never changes once it is stored.
type Result struct {
	Format int `json:"format"`
	ResultInfo
	// Shots lists every shot that is not unchanged, so at most those of both builds.
	Shots []Outcome `json:"shots" limit:"400000"`
}

// ResultInfo is the part of a result that indexes repeat.
type ResultInfo struct {
	ID        string    `json:"id"`
	Repo      string    `json:"repo"`
	Project   string    `json:"project,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// Base and Head are build ids. BaseRepo is set when the base belongs to another repo.
	Base     string `json:"base"`
	BaseRepo string `json:"baseRepo,omitempty"`
	Head     string `json:"head"`
	// BaseReason says why this base was used, and Fallback that it was not the one wanted.
	BaseReason string `json:"baseReason,omitempty"`
	Fallback   bool   `json:"fallback,omitempty"`

	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	Pull   *Pull  `json:"pull,omitempty"`
	Gate   *Gate  `json:"gate,omitempty"`
	// Owners lists each distinct CODEOWNERS entry of the changes. The owners of one entry have commas between them.
	Owners []string `json:"owners,omitempty"`
	// Fingerprint is a digest of the changes, which a push that moves no pixel keeps.
	Fingerprint string       `json:"fingerprint,omitempty"`
	Tool        string       `json:"tool"`
	Counts      ResultCounts `json:"counts"`
}

// Pull describes a pull request.
type Pull struct {
	Number int    `json:"number"`
	Title  string `json:"title,omitempty"`
	Author string `json:"author,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Gate is what a reviewer's machine needs to keep a pull request's status up to date.
type Gate struct {
	// Repository is the web address of the one that has the pull request.
	Repository string `json:"repository"`
	// Required holds the status pending until every change is accepted.
	Required  bool   `json:"required,omitempty"`
	ViewerURL string `json:"viewerUrl,omitempty"`
	RunURL    string `json:"runUrl,omitempty"`
}

// ResultCounts tallies a comparison's shots by status.
type ResultCounts struct {
	Changed   int `json:"changed"`
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	Renamed   int `json:"renamed"`
	Unchanged int `json:"unchanged"`
	Failed    int `json:"failed"`
	Ignored   int `json:"ignored"`
	Skipped   int `json:"skipped"`
}

// Differences counts the shots that a reviewer must see.
func (c ResultCounts) Differences() int { return c.Changed + c.Added + c.Removed }

// Outcome is what a comparison found for one shot.
type Outcome struct {
	Change
	ID string `json:"id"`
	// Status is the name of one of the ResultCounts.
	Status        string   `json:"status"`
	ChangedPixels int      `json:"changedPixels,omitempty"`
	Error         string   `json:"error,omitempty"`
	Owners        []string `json:"owners,omitempty"`
	// RenamedFrom is the key that a renamed shot has in the base.
	RenamedFrom string `json:"renamedFrom,omitempty"`
}
