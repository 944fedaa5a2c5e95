package retention

import (
	"fmt"
	"time"
)

// maxDays is a century: more than any store holds, and far from overflowing a duration.
const maxDays = 36_500

// Options say what a sweep covers and keeps. Start from Defaults: the zero limits are refused.
type Options struct {
	// Builds is how many default-branch builds of each project are kept at any age.
	Builds int
	// Days is how long every build and result is kept.
	Days int
	// Repo and Project narrow the sweep. Empty means all.
	Repo    string
	Project string
	// DryRun plans and writes nothing.
	DryRun bool
	// Now replaces the clock.
	Now func() time.Time
}

// Defaults returns the options for every repo, with the default limits.
func Defaults() Options { return Options{Builds: 100, Days: 31} }

// FlagSet is what the flag sets of the CLI and of the indexer have in common.
type FlagSet interface {
	IntVar(p *int, name string, value int, usage string)
	BoolVar(p *bool, name string, value bool, usage string)
}

// AddFlags declares the limits and --dry-run, with the present values as defaults.
func (o *Options) AddFlags(set FlagSet) {
	set.IntVar(&o.Builds, "keep-builds", o.Builds, "how many default-branch builds of each project to keep at any age")
	set.IntVar(&o.Days, "keep-days", o.Days, "how many days to keep every build and result")
	set.BoolVar(&o.DryRun, "dry-run", o.DryRun, "show the plan and change nothing")
}

func (o *Options) validate() error {
	switch {
	case o.Builds < 1:
		return fmt.Errorf("--keep-builds is %d: give 1 or more, so that branches still have a base", o.Builds)
	case o.Days < 1 || o.Days > maxDays:
		return fmt.Errorf("--keep-days is %d: give from 1 to %d", o.Days, maxDays)
	}
	return nil
}

// now is the wall clock, which unlike the monotonic one runs on while a machine sleeps.
func (o *Options) now() time.Time {
	if o.Now != nil {
		return o.Now()
	}
	return time.Now().Round(0)
}
