package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/flags"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/remote"
)

// app is what all commands share. A flag that is bound to a field of config overrides the file,
// and any flag --some-name can be given as ONIONSKIN_SOME_NAME.
type app struct {
	config     config.Config
	configPath string
	// home is the project's folder.
	home string
	json bool
	// server, if set, stands in for the store and the browser. It is never read from the file, since
	// a branch could then send a token anywhere.
	server string
	client *remote.Client
}

func newApp() *app {
	return &app{config: config.Default()}
}

func (a *app) addCommonFlags(set *pflag.FlagSet) {
	c := &a.config
	storeFlags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Store(storeFlags, &c.Store, &c.S3)
	set.AddGoFlagSet(storeFlags)
	set.StringVar(&c.Repo, "repo", "", "the repo's name in the store (default: the git remote's owner/name, else the folder's name)")
	set.StringVar(&c.Project, "project", "", "one of several sources in the repo")
	set.StringVar(&a.server, "server", "", "`URL` of a capture server, in place of a store and a browser; its token is ONIONSKIN_TOKEN")
	set.StringVar(&a.configPath, "config", "", "the configuration file (default: "+config.FileName+")")
	set.BoolVar(&a.json, "json", false, "print one JSON object")
}

// configure layers the file, the variables and the flags, in that order.
func (a *app) configure(cmd *cobra.Command) error {
	var errs []error
	var reapply []func() error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		variable := flags.Variable(flag.Name)
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" && !flag.Changed {
			if err := cmd.Flags().Set(flag.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", variable, err))
			}
		}
		if flag.Changed {
			reapply = append(reapply, remember(flag.Value))
		}
	})
	a.home = config.Home(".")
	if a.configPath = cmp.Or(a.configPath, config.Find(a.home)); a.configPath != "" {
		warnings, err := a.config.Load(a.configPath)
		for _, warning := range warnings {
			warn("%s", warning)
		}
		errs = append(errs, err)
	}
	for _, store := range []*string{&a.config.Store, &a.config.Hosting.Store} {
		if a.home != "." && *store != "" && !filepath.IsAbs(*store) && !strings.Contains(*store, ":") {
			*store = filepath.Join(a.home, *store)
		}
	}
	for _, set := range reapply {
		errs = append(errs, set())
	}
	return errors.Join(errs...)
}

// remember returns a function that sets a flag to its present value again.
func remember(value pflag.Value) func() error {
	if list, ok := value.(pflag.SliceValue); ok {
		items := list.GetSlice()
		return func() error { return list.Replace(items) }
	}
	text := value.String()
	return func() error { return value.Set(text) }
}

func (a *app) openCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if a.server == "" {
		return catalog.Open(ctx, a.location())
	}
	client, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	return catalog.New(ctx, client)
}

func (a *app) location() catalog.Location { return flags.Location(a.config.Store, a.config.S3) }

// repoName is the repo that a ref without "repo@" belongs to.
func (a *app) repoName(ctx context.Context) (string, error) {
	if a.config.Repo != "" {
		return a.config.Repo, nil
	}
	return git.RepoName(ctx, ".")
}

// printedJSON keeps an error that comes after a result from being a second object.
var printedJSON bool

func printJSON(value any) error {
	printedJSON = true
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "warning:", printable(fmt.Sprintf(format, args...)))
}
