package capture

import (
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/onionskin/onionskin/backend/source"
)

//go:generate npx --no-install esbuild inpage/page.ts inpage/worker.ts --bundle --minify --format=iife --global-name=bundle --target=chrome120 --outdir=inpage/dist --log-level=warning

var (
	//go:embed inpage/dist/page.js
	pageBundle string
	//go:embed inpage/dist/worker.js
	workerBundle string
)

type scripts struct{ page, worker string }

func newScripts(p *plan, s *source.Source) scripts {
	settings := map[string]any{"epoch": p.present.UnixMilli(), "storybook": s.Kind == source.Storybook, "offline": p.Offline, "stillSvgStyle": stillSVGStyle}
	if s.Files == nil {
		settings["socketOrigin"] = s.Origin
	}
	encoded, _ := json.Marshal(settings)
	install := func(bundle string) string { return fmt.Sprintf("(()=>{%s;bundle.install(%s)})()", bundle, encoded) }
	return scripts{install(pageBundle), install(workerBundle)}
}
