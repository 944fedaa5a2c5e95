package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	maxWorkers = 64
	// maxTimeout is a day, in seconds.
	maxTimeout = 86400
)

// faults collects an error for each requirement that is not met.
type faults []error

func (f *faults) require(ok bool, format string, args ...any) {
	if !ok {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// Validate names every setting that has an impossible value.
func (c *Config) Validate() error {
	return errors.Join(c.CI.Validate(), c.Capture.Validate(), c.ValidateRules())
}

// ValidateRules names the first comparison rule that is out of range.
func (c *Config) ValidateRules() error {
	if err := c.Rules.Validate(); err != nil {
		return fmt.Errorf("rules: %w", err)
	}
	return nil
}

// Validate names every setting that has an impossible value.
func (c *Capture) Validate() error {
	var errs faults
	require := errs.require
	require(len(c.Viewports) > 0, "viewports must list at least one")
	require(c.Workers >= 0 && c.Workers <= maxWorkers, "workers must be from 1 to %d, not %d", maxWorkers, c.Workers)
	require(min(c.Timeout, c.PlayTimeout) > 0 && max(c.Timeout, c.PlayTimeout) <= maxTimeout,
		"timeout and playTimeout must be more than 0 seconds, and at most %d", maxTimeout)
	require(c.Delay >= 0, "delay cannot be negative")
	require(c.Budget > 0, "budget must be more than 0 minutes")
	require(c.Scale >= 0.25 && c.Scale <= 4, "scale must be from 0.25 to 4, not %v", c.Scale)
	require(c.ColorScheme == "light" || c.ColorScheme == "dark", `colorScheme must be "light" or "dark", not %q`, c.ColorScheme)
	_, err := c.Present()
	require(err == nil, `date must be like 2025-01-15 or 2025-01-15T12:00:00Z, or "now", not %q`, c.Date)
	_, unnamed := c.Modes[""]
	require(!unnamed, "every mode needs a name")

	globs := slices.Concat(c.IgnoreModules, c.Only, c.Exclude, c.Site.Sample, c.Frozen.Branches)
	steps := slices.Clone(c.Steps)
	for _, page := range c.Site.Pages {
		require(page.Match != "", `each of site.pages needs a "match"`)
		require(page.Delay >= 0, "the delay of %q cannot be negative", page.Match)
		globs, steps = append(globs, page.Match), append(steps, page.Steps...)
	}
	for _, glob := range globs {
		require(doublestar.ValidatePattern(glob), "%q is not a valid glob", glob)
	}
	for _, pattern := range c.Frozen.Match {
		_, err := regexp.Compile(strings.TrimPrefix(pattern, "!"))
		require(err == nil, "frozen.match takes RE2 expressions, and %q is not one: %v", pattern, err)
	}
	for _, step := range steps {
		selectors := slices.DeleteFunc([]string{step.Click, step.Hover, step.Type}, func(s string) bool { return s == "" })
		require(len(selectors) == 1, `each step needs exactly one of "click", "hover" and "type", with a selector`)
	}
	return errors.Join(errs...)
}

// maxBudget is a year, in minutes. Much more would overflow a duration.
const maxBudget = 365 * 24 * 60

// Deadline is when the budget of a run that starts now runs out.
func (c *Capture) Deadline() time.Time {
	return time.Now().Add(time.Duration(min(c.Budget, maxBudget) * float64(time.Minute)))
}

// Present is the moment at which each page's clock starts.
func (c *Capture) Present() (time.Time, error) {
	if c.Date == "now" {
		return time.Now(), nil
	}
	if day, err := time.Parse(time.DateOnly, c.Date); err == nil {
		return day.Add(12 * time.Hour), nil
	}
	return time.Parse(time.RFC3339, c.Date)
}
