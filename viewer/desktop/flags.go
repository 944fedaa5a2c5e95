package desktop

import (
	"errors"
	"flag"
	"io"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/flags"
)

const usage = `Usage:
  onionskin-desktop [flags] [STORE [LINK]]

STORE is a folder or s3://bucket/prefix, and overrides --store. LINK is a viewer's link, or just its query.

Examples:
  onionskin-desktop .onionskin
  onionskin-desktop s3://shots/ui '?r=acme/web&a=main&b=redesign'
`

// fromArguments returns the app that a command line asks for, with its store open if it names one.
func fromArguments(args []string, help io.Writer) (*App, error) {
	var location catalog.Location
	set := flag.NewFlagSet("onionskin-desktop", flag.ContinueOnError)
	flags.Store(set, &location)
	if err := flags.Parse(set, args, usage, help); err != nil {
		return nil, err
	}
	if set.NArg() > 2 || strings.HasPrefix(set.Arg(1), "-") {
		return nil, errors.New("too many arguments, or a flag after the store: see onionskin-desktop --help")
	}
	app := newApp()
	app.defaults = location
	_, app.query, _ = strings.Cut(set.Arg(1), "?")
	if set.Arg(0) == "" && location.URL == "" {
		return app, nil
	}
	return app, app.Open(Connection{Location: set.Arg(0)})
}
