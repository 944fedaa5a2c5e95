// Package flags gives the indexer and the desktop app the store flags and variables that the CLI
// has, without the CLI's dependencies.
package flags

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
)

// Store declares the flags that fill a location. Its present URL is the default of --store.
func Store(set *flag.FlagSet, location *catalog.Location) {
	usage := "a folder, or s3://bucket/prefix"
	if location.URL != "" {
		usage += " (default " + location.URL + ")"
	}
	set.StringVar(&location.URL, "store", location.URL, usage)
	set.StringVar(&location.Endpoint, "s3-endpoint", "", "URL of an S3-compatible server (default: AWS)")
	set.StringVar(&location.Region, "s3-region", "", "the bucket's region")
	set.BoolVar(&location.PathStyle, "s3-path-style", false, "put the bucket's name in the path, not in the host name")
	set.StringVar(&location.Profile, "s3-profile", "", "the AWS profile to sign in with")
	set.BoolVar(&location.InstanceRole, "s3-instance-role", false, "sign in with the EC2 instance's role")
}

// Parse reads the arguments, then ONIONSKIN_SOME_NAME for each flag --some-name that was not given.
// For --help it writes the usage and the flags to help, and returns flag.ErrHelp.
func Parse(set *flag.FlagSet, args []string, usage string, help io.Writer) error {
	set.SetOutput(io.Discard)
	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(help, "%s\nFlags (each can also be a variable, such as ONIONSKIN_S3_ENDPOINT):\n", usage)
		set.VisitAll(func(f *flag.Flag) { fmt.Fprintf(help, "  --%-18s %s\n", f.Name, f.Usage) })
		return err
	case err != nil:
		return fmt.Errorf("%w; see %s --help", err, set.Name())
	}
	return applyVariables(set)
}

// Variable names the environment variable that stands in for a flag, in every program.
func Variable(name string) string {
	return "ONIONSKIN_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

func applyVariables(set *flag.FlagSet) (err error) {
	given := map[string]bool{}
	set.Visit(func(f *flag.Flag) { given[f.Name] = true })
	set.VisitAll(func(f *flag.Flag) {
		variable := Variable(f.Name)
		if value := os.Getenv(variable); value != "" && !given[f.Name] && err == nil {
			if err = f.Value.Set(value); err != nil {
				err = fmt.Errorf("invalid value %q for %s: %w", value, variable, err)
			}
		}
	})
	return err
}
