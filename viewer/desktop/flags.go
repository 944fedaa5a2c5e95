package desktop

import (
	"cmp"
	"errors"
	"flag"
	"io"
	"strings"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/flags"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

const usage = `Usage:
  onionskin-desktop [flags] [STORE [LINK]]
  onionskin-desktop LINK

STORE is a folder or s3://bucket/prefix, and overrides --store. LINK is a viewer's link, or just its query.
A link alone opens in the saved connection that it belongs to.

Examples:
  onionskin-desktop .onionskin
  onionskin-desktop s3://shots/ui '?r=acme/web&a=main&b=redesign'
`

// applyArguments takes a command line's defaults, and opens the store or link that it names.
func (a *App) applyArguments(args []string, help io.Writer) error {
	var store string
	var s3 config.S3
	set := flag.NewFlagSet("onionskin-desktop", flag.ContinueOnError)
	flags.Store(set, &store, &s3)
	if err := flags.Parse(set, args, usage, help); err != nil {
		return err
	}
	if set.NArg() > 2 || strings.HasPrefix(set.Arg(1), "-") {
		return errors.New("too many arguments, or a flag after the store: see onionskin-desktop --help")
	}
	a.defaults = settings.Connection{
		Endpoint: s3.Endpoint, Region: s3.Region, PathStyle: s3.PathStyle,
		Profile: s3.Profile, InstanceRole: s3.InstanceRole,
	}
	target := cmp.Or(set.Arg(0), store)
	if target == "" {
		return nil
	}
	opening, err := a.Open(target)
	if _, query, found := strings.Cut(set.Arg(1), "?"); found {
		opening.Query = query
	}
	a.first.Store(&opening)
	return err
}
