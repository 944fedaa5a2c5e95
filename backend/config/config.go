// Package config reads onionskin.config.json.
package config

import "github.com/onionskin/onionskin/backend/pixel"

// Config holds every setting. Flags override ONIONSKIN_* variables, which override the file.
type Config struct {
	Schema string `json:"$schema"`

	Store         string `json:"store"`
	S3            S3     `json:"s3"`
	Repo          string `json:"repo"`
	Project       string `json:"project"`
	DefaultBranch string `json:"defaultBranch"`

	// BaselineDir keeps check's baseline as PNGs. Components are globs for folders that must each have a story.
	BaselineDir string   `json:"baselineDir"`
	Components  []string `json:"components"`

	CI
	Capture
	Rules pixel.Rules `json:"rules"`
}

// S3 says how to reach a bucket. Credentials never stand in the file.
type S3 struct {
	Endpoint     string `json:"endpoint"`
	Region       string `json:"region"`
	Profile      string `json:"profile"`
	PathStyle    bool   `json:"pathStyle"`
	InstanceRole bool   `json:"instanceRole"`
}

// Default is the configuration of a project that has no file.
func Default() Config {
	return Config{Store: ".onionskin", CI: defaultCI(), Capture: DefaultCapture(), Rules: pixel.DefaultRules()}
}
