// Package desktop shows the viewer in a native window. Only it imports Wails, so the CLI needs
// neither cgo nor GTK.
package desktop

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

// Run opens the window, and returns when it is closed.
func Run(args []string) error {
	app, err := fromArguments(args, os.Stdout)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	}
	if err != nil {
		return err
	}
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
