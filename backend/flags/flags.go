// Package flags gives the CLI, the indexer and the desktop app the same store flags and variables,
// without the CLI's dependencies.
package flags

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/version"
)

// Store declares the flags that say where a store is. The present url is the default of --store.
func Store(set *flag.FlagSet, url *string, s3 *config.S3) {
	set.StringVar(url, "store", *url, "a folder, or s3://bucket/prefix")
	set.StringVar(&s3.Endpoint, "s3-endpoint", "", "URL of an S3-compatible server (default: AWS)")
	set.StringVar(&s3.Region, "s3-region", "", "the bucket's region")
	set.BoolVar(&s3.PathStyle, "s3-path-style", false, "put the bucket's name in the path, not in the host name")
	set.StringVar(&s3.Profile, "s3-profile", "", "the AWS profile to take credentials from")
	set.BoolVar(&s3.InstanceRole, "s3-instance-role", false, "take credentials from the cloud machine's own role")
}

// Location is the store that those flags name.
func Location(url string, s3 config.S3) catalog.Location {
	return catalog.Location{URL: url, Endpoint: s3.Endpoint, Region: s3.Region, Profile: s3.Profile, PathStyle: s3.PathStyle, InstanceRole: s3.InstanceRole}
}

// Parse reads the arguments, then ONIONSKIN_SOME_NAME for each flag --some-name that was not given.
// For --help it writes the usage and the flags to help, and for --version the version. Both return
// flag.ErrHelp.
func Parse(set *flag.FlagSet, args []string, usage string, help io.Writer) error {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "-version") {
		fmt.Fprintln(help, set.Name(), "version", version.String())
		return flag.ErrHelp
	}
	set.SetOutput(io.Discard)
	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(help, "%s\nFlags (each can also be a variable, such as ONIONSKIN_S3_ENDPOINT):\n", usage)
		set.VisitAll(func(f *flag.Flag) {
			if f.Name == "store" && f.DefValue != "" {
				f.Usage += " (default " + f.DefValue + ")"
			}
			fmt.Fprintf(help, "  --%-18s %s\n", f.Name, f.Usage)
		})
		fmt.Fprintf(help, "\n%s --version prints the version.\n", set.Name())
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
