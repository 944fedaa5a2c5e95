package desktop

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// menus hand their commands to the page, which has buttons for them too and shows how they went.
// frontend/src/desktop/state.ts has the commands.
func (a *App) menus() *menu.Menu {
	send := func(command string) menu.Callback {
		return func(*menu.CallbackData) { runtime.EventsEmit(*a.window.Load(), "menu", command) }
	}
	mac := goruntime.GOOS == "darwin"
	bar := menu.NewMenu()
	if mac {
		bar.Append(menu.AppMenu())
	}

	file := bar.AddSubmenu("File")
	file.AddText("Connections and Recents", keys.CmdOrCtrl("k"), send("start"))
	file.AddText("New Connection…", keys.CmdOrCtrl("n"), send("connect"))
	file.AddSeparator()
	file.AddText("Open Folder…", keys.CmdOrCtrl("o"), send("folder"))
	file.AddText("Open Copied Link", keys.CmdOrCtrl("l"), send("link"))
	file.AddSeparator()
	file.AddText("Compare Two Images…", keys.CmdOrCtrl("d"), send("images"))
	file.AddText("Compare Two Folders…", keys.Combo("d", keys.CmdOrCtrlKey, keys.ShiftKey), send("folders"))
	if mac {
		// Without this menu, macOS gives text fields no copy and paste.
		bar.Append(menu.EditMenu())
	} else {
		file.AddSeparator()
		file.AddText("Quit", keys.CmdOrCtrl("q"), func(*menu.CallbackData) { runtime.Quit(*a.window.Load()) })
	}

	view := bar.AddSubmenu("View")
	view.AddText("Back", keys.CmdOrCtrl("["), send("back"))
	view.AddText("Forward", keys.CmdOrCtrl("]"), send("forward"))
	view.AddText("Reload", keys.CmdOrCtrl("r"), send("reload"))
	view.AddSeparator()
	view.AddText("Switch Theme", nil, send("theme"))
	if mac {
		bar.Append(menu.WindowMenu())
	}

	bar.AddSubmenu("Help").AddText("Keyboard Shortcuts", nil, send("help"))
	return bar
}
