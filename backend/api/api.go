// Package api defines what a capture server and its clients say to each other. docs/server-api.md lists the routes.
package api

import (
	"time"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// No repo's folder starts as these paths do.
const (
	Prefix     = "/_api/"
	LivePrefix = "/_live/"
)

// TokenVariable holds a client's token, and sets a server's admin token.
const TokenVariable = "ONIONSKIN_TOKEN"

// VersionHeader carries an object's version: the one it has, or the one it must have to be replaced.
const VersionHeader = "Onionskin-Version"

// Session says whose token a request has. Without one, Name is empty.
type Session struct {
	Name    string `json:"name"`
	Admin   bool   `json:"admin"`
	Project string `json:"project,omitempty"`
}

// MaxTargets is the most browser targets that a project can have.
const MaxTargets = 3

// Project is a repo of the server's store. What it sets overrides an upload's own configuration.
type Project struct {
	Name string `json:"name"`
	// Public lets anyone read it without a token.
	Public        bool     `json:"public"`
	DefaultBranch string   `json:"defaultBranch,omitempty"`
	Viewports     []string `json:"viewports,omitempty"`
	Threshold     *float64 `json:"threshold,omitempty"`
	MaxChanged    *float64 `json:"maxChanged,omitempty"`
	// Targets name browsers, the main one first. None means the server's first.
	Targets []string `json:"targets,omitempty"`
	// GitHub is the owner/name that gets its statuses, if that is not Name.
	GitHub string `json:"github,omitempty"`
}

// Token describes a token. Its Secret is shown once, when it is made.
type Token struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Project is empty for an admin's.
	Project   string    `json:"project,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	Secret    string    `json:"secret,omitempty"`
}

// Target is a browser that an instance offers. It is ready unless it has a Problem.
type Target struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Instance is a running server.
type Instance struct {
	ID string `json:"id"`
	// Slots is how many captures it runs at once.
	Slots    int      `json:"slots"`
	Draining bool     `json:"draining,omitempty"`
	Targets  []Target `json:"targets"`
}

// Request asks for a capture of files that the server has.
type Request struct {
	// ID is the client's choice, so that asking twice makes one job.
	ID   string `json:"id"`
	Repo string `json:"repo"`
	// Files are sent by the client. The server keeps their Listing in their place.
	Files   Files         `json:"files,omitempty"`
	Listing manifest.Blob `json:"listing,omitempty"`
	Kind    string        `json:"kind,omitempty"`

	// These are as in a capture.Request, with builds named by their ids.
	Info       manifest.BuildInfo `json:"info"`
	Settings   config.Capture     `json:"settings"`
	Rules      pixel.Rules        `json:"rules"`
	Bases      []string           `json:"bases,omitempty"`
	AlsoRecent bool               `json:"alsoRecent,omitempty"`
	Again      []*manifest.Shot   `json:"again,omitempty"`
	Keep       bool               `json:"keep,omitempty"`
	// Draft leaves storing the manifest to the client, which may amend it.
	Draft bool `json:"draft,omitempty"`
	// StatusCommit gets the status of a failure, if the build's commit should not.
	StatusCommit string `json:"statusCommit,omitempty"`

	// The server sets these. With no Targets, the files are only hosted.
	Targets   []string `json:"targets,omitempty"`
	ServerURL string   `json:"serverUrl,omitempty"`
	GitHub    string   `json:"github,omitempty"`
	// ReceivedAt dates the build, so that running an old job again does not make it its branch's newest.
	ReceivedAt time.Time `json:"receivedAt,omitzero"`
}

// State is how far a job or a task is.
type State string

// A job is Finishing once all its shots are in, and can then no longer be cancelled.
const (
	Queued    State = "queued"
	Capturing State = "capturing"
	Finishing State = "finishing"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Ended reports whether nothing more happens without a retry.
func (s State) Ended() bool { return s == Done || s == Failed || s == Cancelled }

// Job is an upload on its way to being a build.
type Job struct {
	ID   string `json:"id"`
	Repo string `json:"repo"`
	Summary
	State State `json:"state"`
	// Round counts from 1, and rises with each retry of the whole job.
	Round     int       `json:"round"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	// Done and Total count the subjects to shoot, as far as they are known.
	Done    int      `json:"done"`
	Total   int      `json:"total"`
	Error   string   `json:"error,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
	// Tasks and Log are given only when a job is asked for with its details.
	Tasks []Task `json:"tasks,omitempty"`
	Log   []Line `json:"log,omitempty"`
}

// Summary says what was uploaded.
type Summary struct {
	Project string `json:"project,omitempty"`
	Label   string `json:"label,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// Outcome is what a job came to.
type Outcome struct {
	Build  string               `json:"build"`
	Counts manifest.BuildCounts `json:"counts"`
	// Draft is the blob that holds the manifest, if the build was not stored.
	Draft manifest.Blob `json:"draft,omitempty"`
	// Base is the approved baseline that the build was compared with, if there is one.
	Base    string                 `json:"base,omitempty"`
	Changes *manifest.ResultCounts `json:"changes,omitempty"`
	LiveURL string                 `json:"liveUrl,omitempty"`
	// HostedOnly means that the server does not capture.
	HostedOnly bool `json:"hostedOnly,omitempty"`
}

// A job's tasks are numbered. Its shards, if it has any, lie between these two.
const (
	PlanTask   = 0
	FinishTask = 1000
)

// Task is a part of a job that one instance does.
type Task struct {
	Number   int    `json:"number"`
	State    State  `json:"state"`
	Attempt  int    `json:"attempt"`
	Instance string `json:"instance,omitempty"`
	Done     int    `json:"done"`
	Total    int    `json:"total"`
}

// Line is one of an attempt's log.
type Line struct {
	At      time.Time `json:"at"`
	Round   int       `json:"round"`
	Task    int       `json:"task"`
	Attempt int       `json:"attempt"`
	Text    string    `json:"text"`
}
