package report

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/review"
)

//go:embed page.css
var pageStyle string

// Past this many bytes of images, a page lists the remaining shots without theirs.
const maxPageImages = 150 << 20

// Page writes a comparison as one HTML file that needs no server and runs no script.
func Page(ctx context.Context, out io.Writer, cat *catalog.Catalog, c *compare.Comparison, problems []string) error {
	w := bufio.NewWriter(out)
	// printf escapes all its arguments.
	printf := func(markup string, texts ...string) {
		args := make([]any, len(texts))
		for i, text := range texts {
			args[i] = html.EscapeString(text)
		}
		fmt.Fprintf(w, markup+"\n", args...)
	}
	printf(`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>%s · Onionskin</title>`, c.HeadBuild.Repo)
	fmt.Fprintf(w, "<style>%s</style><main>", pageStyle)
	printf("<h1>%s: %s</h1>", c.HeadBuild.Repo, summary(c))
	if c.Base != "" {
		printf("<p>Base %s, head %s</p>", c.Base, c.Head)
	}
	for _, line := range append(Caveats(c), problems...) {
		printf(`<p class="problem">%s</p>`, line)
	}
	embedded := 0
	for _, pair := range needingALook(c) {
		printf("<details open><summary><mark>%s</mark> <b>%s</b> <span>%s</span></summary>", string(pair.Status), pair.Key, verdictAndDetail(pair))
		if pair.Error != "" {
			printf("<pre>%s</pre>", pair.Error)
		}
		if embedded > maxPageImages {
			printf("<p>The report is full. See this shot with onionskin view.</p></details>")
			continue
		}
		shown, err := review.Pictures(ctx, cat, c, pair)
		if err != nil {
			printf(`<p class="problem">%s</p>`, err.Error())
		}
		printf(`<div class="images">`)
		for _, picture := range shown {
			embedded += len(picture.PNG)
			printf(`<figure><figcaption>%s</figcaption><img alt="%[1]s of %s" src="data:image/png;base64,%s"></figure>`,
				picture.Caption, pair.Key, base64.StdEncoding.EncodeToString(picture.PNG))
		}
		printf("</div></details>")
	}
	printf("</main></html>")
	return cmp.Or(ctx.Err(), w.Flush())
}
