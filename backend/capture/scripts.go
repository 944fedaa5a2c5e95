package capture

import (
	_ "embed"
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

// method is raised whenever a change to capture can move pixels. It is part of the fingerprint.
const method = "1"

type scripts struct{ page, worker string }

func newScripts(p *plan, s *source.Source) scripts {
	install := func(bundle string) string {
		return fmt.Sprintf("(()=>{%s;bundle.install({epoch:%d,storybook:%t})})()", bundle, p.present.UnixMilli(), s.Kind == source.Storybook)
	}
	return scripts{install(pageBundle), install(workerBundle)}
}
