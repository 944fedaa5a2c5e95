// Package desktop shows the viewer in a native window. Only it imports Wails, so the CLI needs
// neither cgo nor GTK.
package desktop

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

const usage = `Usage:
  onionskin-desktop [flags] [STORE [LINK]]

STORE is a folder or s3://bucket/prefix. LINK is a viewer's link, or just its query.

Examples:
  onionskin-desktop .onionskin
  onionskin-desktop s3://shots/ui '?r=acme/web&a=main&b=redesign'

Flags:`

// Run opens the window, and returns when it is closed.
func Run(args []string) error {
	var connection Connection
	flags := flag.NewFlagSet("onionskin-desktop", flag.ExitOnError)
	flags.StringVar(&connection.Endpoint, "s3-endpoint", "", "URL of an S3-compatible server (default: AWS)")
	flags.StringVar(&connection.Region, "s3-region", "", "the bucket's region")
	flags.Usage = func() {
		fmt.Fprintln(flags.Output(), usage)
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 2 {
		return errors.New("too many arguments, or a flag after the store: see onionskin-desktop --help")
	}

	app := newApp()
	if connection.Location = flags.Arg(0); connection.Location != "" {
		if err := app.Open(connection); err != nil {
			return err
		}
	}
	_, app.query, _ = strings.Cut(flags.Arg(1), "?")
	return wails.Run(&options.App{
		Title:       "Onionskin",
		Width:       1360,
		Height:      860,
		MinWidth:    380,
		MinHeight:   480,
		AssetServer: &assetserver.Options{Handler: http.HandlerFunc(app.serve)},
		OnStartup:   func(ctx context.Context) { app.window.Store(&ctx) },
		Bind:        []any{app},
		Linux:       &linux.Options{ProgramName: "onionskin", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
}
