package main

import (
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/flags"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/retention"
)

const usage = `Rebuild the indexes of an Onionskin store. With --gc, first remove what is old, as onionskin gc does.

Usage:
  indexer [flags]

Examples:
  indexer --store s3://shots/onionskin --window 14d
  indexer --store s3://shots/onionskin --gc --keep-builds 100 --keep-days 31
`

// maxWindowDays is a century: more than any store holds, and far from overflowing a date.
const maxWindowDays = 36_500

type settings struct {
	location  catalog.Location
	options   index.Options
	json      bool
	gc        bool
	retention retention.Options
}

// parse reads the flags, then the variable of each flag that was not given.
func parse(args []string, help io.Writer) (settings, error) {
	s, c := settings{retention: retention.Defaults()}, config.Default()
	set := flag.NewFlagSet("indexer", flag.ContinueOnError)
	flags.Store(set, &c.Store, &c.S3)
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
	set.BoolVar(&s.gc, "gc", false, "remove old builds, results and blobs first")
	gcFlags := flag.NewFlagSet("gc", flag.ContinueOnError)
	s.retention.AddFlags(gcFlags)
	gcFlags.StringVar(&s.retention.Repo, "repo", "", "remove from this repo only")
	gcFlags.VisitAll(func(f *flag.Flag) { set.Var(f.Value, f.Name, "with --gc: "+f.Usage) })

	err := flags.Parse(set, args, usage, help)
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q: name the store with --store", set.Arg(0))
	}
	set.Visit(func(f *flag.Flag) {
		if err == nil && !s.gc && gcFlags.Lookup(f.Name) != nil {
			err = fmt.Errorf("--%s is an option of --gc: add that, or leave it out", f.Name)
		}
	})
	s.location = flags.Location(c.Store, c.S3)
	return s, err
}
