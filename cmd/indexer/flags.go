package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
)

const usage = `Rebuild the indexes of an Onionskin store.

Usage:
  indexer [flags]

Example:
  indexer --store s3://shots/onionskin --window 14d

Flags (each can also be a variable, such as ONIONSKIN_S3_ENDPOINT):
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
	var s settings
	flags := flag.NewFlagSet("indexer", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&s.location.URL, "store", ".onionskin", "a folder, or s3://bucket/prefix (default .onionskin)")
	flags.Func("window", fmt.Sprintf("how many days the root index covers (default %dd)", index.DefaultWindowDays), func(text string) error {
		days, err := strconv.Atoi(strings.TrimSuffix(text, "d"))
		if err != nil || days < 1 || days > maxWindowDays {
			return fmt.Errorf("give from 1 to %d days, such as 14d", maxWindowDays)
		}
		s.options.WindowDays = days
		return nil
	})
	flags.BoolVar(&s.options.Full, "full", false, "read every object again, changed or not")
	flags.BoolVar(&s.json, "json", false, "print the report as JSON")
	flags.StringVar(&s.location.Endpoint, "s3-endpoint", "", "URL of an S3-compatible server (default: AWS)")
	flags.StringVar(&s.location.Region, "s3-region", "", "the bucket's region")
	flags.BoolVar(&s.location.PathStyle, "s3-path-style", false, "put the bucket's name in the path, not in the host name")
	flags.StringVar(&s.location.Profile, "s3-profile", "", "the AWS profile to sign in with")
	flags.BoolVar(&s.location.InstanceRole, "s3-instance-role", false, "sign in with the EC2 instance's role")

	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(help, usage)
		flags.VisitAll(func(f *flag.Flag) { fmt.Fprintf(help, "  --%-18s %s\n", f.Name, f.Usage) })
		return s, err
	case err != nil:
		return s, fmt.Errorf("%w; see indexer --help", err)
	case flags.NArg() > 0:
		return s, fmt.Errorf("unexpected argument %q: name the store with --store", flags.Arg(0))
	}
	return s, applyVariables(flags)
}

func applyVariables(flags *flag.FlagSet) (err error) {
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	flags.VisitAll(func(f *flag.Flag) {
		variable := "ONIONSKIN_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !given[f.Name] && err == nil {
			if err = f.Value.Set(value); err != nil {
				err = fmt.Errorf("invalid value %q for %s: %w", value, variable, err)
			}
		}
	})
	return err
}
