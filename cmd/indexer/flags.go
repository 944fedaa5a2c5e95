package main

import (
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/flags"
	"github.com/onionskin/onionskin/backend/index"
)

const usage = `Rebuild the indexes of an Onionskin store.

Usage:
  indexer [flags]

Example:
  indexer --store s3://shots/onionskin --window 14d
`

// maxWindowDays is a century: more than any store holds, and far from overflowing a date.
const maxWindowDays = 36_500

type settings struct {
	location catalog.Location
	options  index.Options
	json     bool
}

// parse reads the flags, then the variable of each flag that was not given.
func parse(args []string, help io.Writer) (settings, error) {
	s := settings{location: catalog.Location{URL: ".onionskin"}}
	set := flag.NewFlagSet("indexer", flag.ContinueOnError)
	flags.Store(set, &s.location)
	set.Func("window", fmt.Sprintf("how many days the root index covers (default %dd)", index.DefaultWindowDays), func(text string) error {
		days, err := strconv.Atoi(strings.TrimSuffix(text, "d"))
		if err != nil || days < 1 || days > maxWindowDays {
			return fmt.Errorf("give from 1 to %d days, such as 14d", maxWindowDays)
		}
		s.options.WindowDays = days
		return nil
	})
	set.BoolVar(&s.options.Full, "full", false, "read every object again, changed or not")
	set.BoolVar(&s.json, "json", false, "print the report as JSON")

	err := flags.Parse(set, args, usage, help)
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q: name the store with --store", set.Arg(0))
	}
	return s, err
}
