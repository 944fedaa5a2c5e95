// Package desktop shows the viewer in a native window. Only it imports Wails, so the CLI needs
// neither cgo nor GTK.
package desktop

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"net/http"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

const (
	defaultWidth, defaultHeight = 1360, 860
	minWidth, minHeight         = 380, 480
)

// icon is build/appicon.png at a size that X11 accepts for a window.
//
//go:embed icon.png
var icon []byte

// Run opens the window, and returns when it is closed.
func Run(args []string) error {
	settingsFolder, settingsErr := os.UserConfigDir()
	cacheFolder, cacheErr := os.UserCacheDir()
	if err := cmp.Or(settingsErr, cacheErr); err != nil {
		return err
	}
	app := newApp(settingsFolder, cacheFolder)
	defer app.closeStore()
	if err := app.applyArguments(args, os.Stdout); errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	// The start screen reports settings that are damaged.
	saved, _ := app.settings.Read()
	state := options.Normal
	if saved.Window.Maximised {
		state = options.Maximised
	}
	return wails.Run(&options.App{
		Title:            "Onionskin",
		Width:            max(minWidth, cmp.Or(saved.Window.Width, defaultWidth)),
		Height:           max(minHeight, cmp.Or(saved.Window.Height, defaultHeight)),
		MinWidth:         minWidth,
		MinHeight:        minHeight,
		WindowStartState: state,
		Menu:             app.menus(),
		AssetServer:      &assetserver.Options{Handler: http.HandlerFunc(app.serve)},
		DragAndDrop:      &options.DragAndDrop{EnableFileDrop: true},
		OnStartup:        func(ctx context.Context) { app.window.Store(&ctx) },
		OnBeforeClose:    app.beforeClose,
		Bind:             []any{app},
		Linux:            &linux.Options{ProgramName: "onionskin", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:              &mac.Options{About: &mac.AboutInfo{Title: "Onionskin", Message: "See what a change did to your UI", Icon: icon}},
	})
}

// beforeClose does all that is left to do, because macOS ends the process without returning from Run.
func (a *App) beforeClose(ctx context.Context) (prevent bool) {
	width, height := runtime.WindowGetSize(ctx)
	normal, maximised := runtime.WindowIsNormal(ctx), runtime.WindowIsMaximised(ctx)
	_ = a.settings.Update(func(s *settings.Settings) {
		if s.Window.Maximised = maximised; normal {
			s.Window.Width, s.Window.Height = width, height
		}
	})
	a.closeStore()
	return false
}
