package manifest

import "time"

// Flaky tallies, for a repo, the shots that varied: a difference vanished when it was shot again,
// or repeated captures disagreed.
type Flaky struct {
	Format int         `json:"format"`
	Shots  []FlakyShot `json:"shots"`
}

// FlakyShot is the tally of one shot.
type FlakyShot struct {
	Project   string    `json:"project,omitempty"`
	Key       string    `json:"key"`
	ID        string    `json:"id"`
	Count     int       `json:"count"`
	FirstSeen time.Time `json:"firstSeen"`
	LastSeen  time.Time `json:"lastSeen"`
	// Runs are the last few, oldest first.
	Runs []FlakyRun `json:"runs"`
}

// FlakyRun is a run in which a shot varied.
type FlakyRun struct {
	Build  string `json:"build"`
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	Pull   int    `json:"pull,omitempty"`
}

// DecodeFlaky parses a tally.
func DecodeFlaky(data []byte) (*Flaky, error) {
	return decode(data, func(f *Flaky) error { return CheckFormat(f.Format) })
}
