package setup

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/config"
)

// packages is how a project's dependencies are installed and its scripts are run.
type packages struct {
	// manager is npm, pnpm, yarn or bun.
	manager string
	// install is run in the folder workspace. It is empty without a package.json.
	install   []string
	workspace string
	scripts   gjson.Result
	storybook bool
	// installsUs is whether install brings Onionskin's npm package.
	installsUs bool
}

func readPackages(p *project) (packages, error) {
	found := packages{manager: "npm", workspace: p.dir, storybook: exists(p.dir, ".storybook")}
	declared := ""
	for _, dir := range p.upwards() {
		if !exists(dir, "package.json") {
			continue
		}
		text, err := config.ReadJSON(filepath.Join(dir, "package.json"))
		if err != nil {
			return found, err
		}
		if dir == p.dir {
			found.scripts = gjson.GetBytes(text, "scripts")
		}
		for _, kind := range []string{"dependencies", "devDependencies"} {
			found.installsUs = found.installsUs || gjson.GetBytes(text, kind+".onionskin").Exists()
		}
		declared, found.install = cmp.Or(declared, gjson.GetBytes(text, "packageManager").Str), []string{"npm install"}
	}
	if found.install == nil {
		return found, nil
	}
	// The declared manager wins over another's stray lockfile.
	name, version, _ := strings.Cut(declared, "@")
	managers := []string{"pnpm", "yarn", "bun", "npm"}
	lockfiles := map[string][]string{
		"pnpm": {"pnpm-lock.yaml"}, "yarn": {"yarn.lock"}, "bun": {"bun.lock", "bun.lockb"}, "npm": {"package-lock.json", "npm-shrinkwrap.json"},
	}
	if lockfiles[name] != nil {
		found.manager, managers = name, []string{name}
	}
	lockfile := ""
	for _, manager := range managers {
		if path := p.nearest(lockfiles[manager]...); path != "" && (lockfile == "" || len(filepath.Dir(path)) > len(found.workspace)) {
			lockfile, found.manager, found.workspace = path, manager, filepath.Dir(path)
		}
	}
	install := found.manager + " install"
	switch {
	case lockfile == "":
	case found.manager == "npm":
		install = "npm ci"
	case found.manager == "yarn" && (version != "" && !strings.HasPrefix(version, "1.") || strings.Contains(readText(lockfile), "__metadata:")):
		install += " --immutable"
	default:
		install += " --frozen-lockfile"
	}
	found.install = []string{install}
	if found.manager == "pnpm" || found.manager == "yarn" {
		found.install = []string{"corepack enable", install}
	}
	return found, nil
}

// program returns how a pipeline calls Onionskin. It never asks a registry, where the name is not ours.
func (p packages) program() string {
	if !p.installsUs {
		return "onionskin"
	}
	return map[string]string{"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bun run"}[p.manager] + " onionskin"
}

// build returns the command that builds the source and the folder that it writes. They are a
// guess unless a script builds a Storybook.
func (p packages) build() (command, output string, sure bool) {
	output = config.Default().OutputDir
	builds := regexp.MustCompile(`(storybook(@\S+)? build|build-storybook)\b([^&|;]*)`)
	name := ""
	for script, body := range p.scripts.ForEach {
		if script.Str == "build-storybook" || name == "" && builds.MatchString(body.Str) {
			name = script.Str
		}
	}
	switch {
	case name != "":
		flag := regexp.MustCompile(`\s(?:-o|--output-dir)[= ]\s*(?:"([^"]+)"|'([^']+)'|(\S+))`)
		if match := flag.FindStringSubmatch(builds.FindString(p.scripts.Map()[name].Str)); match != nil {
			output = cmp.Or(match[1:]...)
		}
		return p.manager + " run " + shellWord(name), output, true
	case !p.storybook && p.scripts.Get("build").Exists():
		return p.manager + " run build", "dist", false
	}
	runner := map[string]string{"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}[p.manager]
	return runner + " storybook build", output, false
}
