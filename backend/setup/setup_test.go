package setup

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/config"
)

var update = flag.Bool("update", false, "rewrite the example pipelines")

type files = map[string]string

func checkout(t *testing.T, contents files) string {
	dir := t.TempDir()
	if out, err := exec.Command("git", "init", "-q", "-b", "main", dir).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	for name, content := range contents {
		if err := create(filepath.Join(dir, name), content); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func run(t *testing.T, request Request) (*Result, config.Config) {
	t.Helper()
	r, err := Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	c := config.Default()
	if warnings, err := c.Load(config.Find(request.Dir)); warnings != nil || err != nil || c.Validate() != nil {
		t.Fatal(warnings, err, c.Validate())
	}
	return r, c
}

// The files for GitHub are checked by scripts/lint-workflows.
func TestTheExamplesAreWhatInitWrites(t *testing.T) {
	const odd = "apps/it's #1: ${{ a }} $b"
	for _, service := range []string{"github", "buildkite", "gitlab"} {
		plain := checkout(t, files{"package.json": "{}", "package-lock.json": ""})
		workspace := checkout(t, files{
			"package.json": "{}", "pnpm-lock.yaml": "", ".nvmrc": "22",
			odd + "/" + config.FileName: `{"project": "a: $b", "defaultBranch": "!c++,#1", "artifactsDir": "on"}`,
		})
		for golden, dir := range map[string]string{
			"../../build/ci/" + service + ".yml": plain, "testdata/" + service + "-workspace.yml": filepath.Join(workspace, odd),
		} {
			r, _ := run(t, Request{Dir: dir, Service: service})
			got := readText(filepath.Join(dir, r.Files[2].Path))
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if err := yaml.Unmarshal([]byte(got), new(any)); err != nil || got != readText(golden) {
				t.Errorf("%s is not what init writes (%v):\n%s", golden, err, got)
			}
		}
	}
}

func TestTheActionBuildsWithTheMakefilesToolchain(t *testing.T) {
	_, rest, _ := strings.Cut(readText("../../Makefile"), "GOTOOLCHAIN := go")
	if version, _, _ := strings.Cut(rest, "\n"); !strings.Contains(readText("../../action.yml"), "go-version: "+version+"\n") {
		t.Errorf("action.yml does not set up Go %s", version)
	}
}

func TestTheBuildIsDetected(t *testing.T) {
	const scripts = `"scripts": {"build": "vite build", "sb build": "tsc -o x && storybook build --quiet -o 'out dir'"}`
	for _, c := range []struct {
		files                  files
		install, build, output string
	}{
		{files{"package.json": "\uFEFF{\r\n" + scripts + ",}", "package-lock.json": ""}, "npm ci", "npm run 'sb build'", "out dir"},
		{files{"package.json": `{"scripts": {"build-storybook": "nx sb"}}`}, "npm install", "npm run build-storybook", "storybook-static"},
		{files{"package.json": `{"scripts": {"sb": "storybook build --output-dir=a"}}`, "yarn.lock": ""}, "yarn install --frozen-lockfile", "yarn run sb", "a"},
		{files{"package.json": "{}", "yarn.lock": "__metadata:\n"}, "yarn install --immutable", "yarn storybook build", "storybook-static"},
		{files{"package.json": `{"scripts": {"build": "astro build"}}`, "bun.lock": ""}, "bun install --frozen-lockfile", "bun run build", "dist"},
		{files{"package.json": `{"packageManager": "npm@11.0.0"}`, "yarn.lock": "", "package-lock.json": ""}, "npm ci", "npx storybook build", "storybook-static"},
	} {
		dir := checkout(t, c.files)
		_, got := run(t, Request{Dir: dir, Service: "gitlab"})
		if pipeline := readText(filepath.Join(dir, ".gitlab-ci.yml")); got.BuildCommand != c.build || got.OutputDir != c.output || !strings.Contains(pipeline, "- "+c.install+"\n") {
			t.Errorf("%q: got %s, %s and\n%s", c.files, got.BuildCommand, got.OutputDir, pipeline)
		}
	}
}

func TestAPipelineRunsTheNpmPackageWhereItIsADependency(t *testing.T) {
	for lockfile, want := range map[string]string{"package-lock.json": "npx --no-install", "pnpm-lock.yaml": "pnpm exec", "yarn.lock": "yarn", "bun.lock": "bun run"} {
		root := checkout(t, files{"package.json": `{"devDependencies": {"onionskin": "file:onionskin.tgz"}}`, lockfile: ""})
		run(t, Request{Dir: root, Service: "gitlab"})
		if got := readText(filepath.Join(root, ".gitlab-ci.yml")); !strings.Contains(got, "- "+want+" onionskin ci run\n") {
			t.Errorf("with %s:\n%s", lockfile, got)
		}
		if again, _ := run(t, Request{Dir: root}); again.Files[2].Status != Unchanged {
			t.Errorf("with %s, a second run gives %+v", lockfile, again.Files)
		}
	}
}

func TestNoFileIsChangedAndASecondRunWritesNothing(t *testing.T) {
	for existing, want := range map[string]string{
		".buildkite/pipeline.yaml":        ".buildkite/onionskin.yml",
		".buildkite/hooks/pre-command":    ".buildkite/pipeline.yml",
		".gitlab-ci.yml":                  ".gitlab/onionskin.yml",
		".github/CODEOWNERS":              ".github/workflows/onionskin.yml",
		".github/workflows/onionskin.yml": ".github/workflows/onionskin.yml",
	} {
		const theirs = "# onionskin ci run, one day\n"
		dir := checkout(t, files{existing: theirs})
		first, _ := run(t, Request{Dir: dir})
		second, _ := run(t, Request{Dir: dir})
		if first.Files[2].Path != want || second.Files[2].Path != want || (first.Pipeline != "") != (existing == want) {
			t.Errorf("%s: got %s, then %s", existing, first.Files[2].Path, second.Files[2].Path)
		}
		if readText(filepath.Join(dir, existing)) != theirs || slices.ContainsFunc(second.Files, func(f File) bool { return f.Status == Created }) {
			t.Errorf("%s: it was changed, or the second run wrote a file", existing)
		}
	}
}

func TestEveryOptionOfFoundPixelIsCarriedOver(t *testing.T) {
	r, got := run(t, Request{Dir: checkout(t, files{".storybook/" + config.FoundPixelFile: readText("testdata/" + config.FoundPixelFile)})})
	want := config.Default()
	want.Schema, want.Store, want.S3.Region, want.DefaultBranch = "./onionskin.schema.json", "s3://shots/cdn", "eu-west-1", "trunk"
	want.CI = config.CI{
		BuildCommand: "make book && echo <done>", OutputDir: "book", ArtifactsDir: "out", BaseWait: 5, ReshootMaxStories: 7, ReshootBelow: 0.5,
		ViewerURL: "https://viewer.example", PublicURL: "https://cdn.example",
		SkipLabels: []string{"skip"}, FullReviewLabels: []string{}, RequireReview: config.Authors{"*"},
		GitHub: config.GitHub{Repo: "acme/web"}, Comment: config.Comment{Heading: "Looks", Marker: "<!-- looks -->", MaxChars: 5000},
		Hosting: config.Hosting{Store: "s3://books", Region: "us-west-2", URL: "https://books.s3.us-west-2.amazonaws.com"},
	}
	want.Budget, want.Workers, want.IgnoreModules = 30, 3, []string{"**/generated/**", "src/*.svg"}
	want.Rules.MaxChanged, want.Rules.Threshold, want.Rules.IncludeAntiAliasing = 0.0005, 0, true
	want.Frozen = config.Frozen{Branches: []string{"*"}, ContentTypes: []string{"font/*"}, Match: []string{`!^https://ads\.`}}
	if !reflect.DeepEqual(got, want) || len(r.NotImported) > 0 {
		t.Errorf("got  %+v\nwant %+v\nleft %q", got, want, r.NotImported)
	}
}

func TestWhatCannotBeCarriedOverIsListed(t *testing.T) {
	const shots = `"screenshots": {"baseUrl": "https://cdn.example/", "s3": {"bucket": "shots"}}`
	for _, c := range []struct {
		members, store, left string
		holds                func(config.Config) bool
	}{
		{`"frozenResources": {"match": ["^(?!a)", "!b"]}`, "", "RE2 cannot take ^(?!a)", func(c config.Config) bool { return slices.Equal(c.Frozen.Match, []string{"^.{0,512}$", "!b"}) }},
		{`"visualRegression": {"pixelThreshold": 2}`, "", "visualRegression.pixelThreshold: rules: threshold is 2", func(c config.Config) bool { return c.Rules.Threshold == 0.01 }},
		{`"visualRegression": {"timeoutMinutes": 1e999}`, "", "timeoutMinutes: budget must be a number", func(c config.Config) bool { return c.Budget == 120 }},
		{`"comment": {"marker": "x"}`, "", "comment.marker: ", func(c config.Config) bool { return c.Comment.Marker == "<!-- found-pixel-comment -->" }},
		{`"comment": {"colour": 1}`, "", "comment.colour: found-pixel has no such option", func(c config.Config) bool { return c.DefaultBranch == "master" }},
		{`"screenshots": true`, "", "screenshots: it must be an object", func(c config.Config) bool { return c.Store == ".onionskin" }},
		{shots + `, "s3": {"bucket": "shots"}`, "", "s3.bucket: a Storybook's scripts", func(c config.Config) bool { return c.Store == "s3://shots/public" && c.Hosting.Store == "" }},
		{shots, "s3://other", "screenshots.baseUrl: it does not serve", func(c config.Config) bool { return c.Store == "s3://other" && c.PublicURL == "" }},
		{shots, "s3://shots/public/new", "--store replaces", func(c config.Config) bool { return c.PublicURL == "https://cdn.example/new" }},
	} {
		request := Request{Dir: checkout(t, files{config.FoundPixelFile: "{" + c.members + "}"})}
		if c.store != "" {
			request.Options.Set("store", c.store)
		}
		if r, got := run(t, request); !strings.Contains(strings.Join(r.NotImported, "\n"), c.left) || !c.holds(got) {
			t.Errorf("%s: got %q and %+v", c.members, r.NotImported, got)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "no", "Null", "1e3", " ", ":", "#", "'", `"`, `\`, "\n", ",", "]", "$a", "`", "*", "-", "@", "é", "\u0085"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 4).Draw(t, "words"), "")
		var got map[string]any
		err := yaml.Unmarshal([]byte("a: "+yamlText(text)+"\nb: ["+yamlText(text)+"]"), &got)
		if want := (map[string]any{"a": text, "b": []any{text}}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("YAML read %#v, %v", got, err)
		}
		if out, err := exec.Command("sh", "-c", "printf '<%s>' "+shellWord(text)).Output(); err != nil || string(out) != "<"+text+">" {
			t.Fatalf("sh read %q, %v", out, err)
		}
	})
}
