//go:build unix

package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/store/storetest"
)

func manualPages(t *testing.T) map[string]string {
	names, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(text)
	}
	return pages
}

// parses checks a line's command and flags, and does nothing.
func parses(t *testing.T, line string) {
	t.Helper()
	line, _, _ = strings.Cut(line, " #")
	words := regexp.MustCompile(`(?:[^\s'"]+|'[^']*'|"[^"]*")+`).FindAllString(line, -1)
	cmd, rest, err := newRoot().Find(words[1:])
	if err == nil {
		err = cmp.Or(cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args()))
	}
	if err != nil {
		t.Errorf("%s: %v", line, err)
	}
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "onionskin ") && !strings.ContainsAny(line, "<>|") {
				parses(t, line)
			}
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRoot())
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for name, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(text, -1) {
			target := name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			anchors := []string{""}
			for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(pages[target], -1) {
				anchors = append(anchors, "#"+strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
			}
			if _, err := os.Stat(target); err != nil || !slices.Contains(anchors, link[2]) {
				t.Errorf("%s links to %s%s", name, link[1], link[2])
			}
		}
	}
}

// onlyParsed marks the lines that need the network, a second browser, or ids that the reader fills in.
var onlyParsed = regexp.MustCompile(`browser install|--browser http|--target|TOKEN,`)

// Each page's commands are run in order, in a repository with two branches. They must exit with 0,
// unless their comment gives another code.
func TestTheManualsCommandsRun(t *testing.T) {
	for name, text := range manualPages(t) {
		var lines []string
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			lines = append(lines, regexp.MustCompile(`(?m)^(onionskin |# change something).*`).FindAllString(block[1], -1)...)
		}
		if lines == nil {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			for _, line := range lines {
				switch {
				case strings.HasPrefix(line, "#"):
					r.write(r.origin, map[string]string{"storybook-static/button--primary.html": page("blue")})
				case onlyParsed.MatchString(line):
					parses(t, line)
				default:
					r.follow(line)
				}
			}
		})
	}
}

type reader struct {
	*team
	endpoint string
}

func newReader(t *testing.T) *reader {
	s3 := storetest.FakeS3(t)
	r := &reader{newTeam(t), s3.Endpoint}
	r.env = append(s3.Env(), "ONIONSKIN_STORE=", "ONIONSKIN_OFFLINE=true", "ONIONSKIN_NO_OPEN=true", "ONIONSKIN_TOKEN=osk_test", "ONIONSKIN_ADDR=127.0.0.1:0", "BUILD_ID=1")
	r.git(r.origin, "rm", "-q", "onionskin.config.json")
	r.commit(map[string]string{
		"storybook-static/button--primary.html": page("red"), "dist/index.html": page("red"), "dist/docs/a.html": page("red"),
		"package.json": `{"scripts": {"build-storybook": "true"}}`, ".gitignore": "urls.txt\n",
	})
	for _, branch := range []string{"main", "my-branch"} {
		r.run(r.origin, nil, "capture", "dist/docs", "--branch", branch)
	}
	return r
}

func (r *reader) follow(line string) {
	r.Helper()
	command, comment, _ := strings.Cut(line, " #")
	command = strings.NewReplacer(
		"s3://", "s3://"+storetest.Bucket+"/", "http://localhost:9000", r.endpoint, "127.0.0.1:8080", "127.0.0.1:0",
		" button--primary", " /a.html", "urls.txt", "dist",
	).Replace(command)
	// A store that a page only reads is there already.
	if store := regexp.MustCompile(`^onionskin (view|publish|doctor).* --store (\S+)`).FindStringSubmatch(command); store != nil {
		r.run(r.origin, nil, "capture", "dist/docs", "--store", store[2])
	}
	cmd := r.command(r.origin, nil, "sh", "-c", "exec "+command)
	if strings.HasPrefix(command, "onionskin view") || strings.HasPrefix(command, "onionskin serve") {
		r.serve(cmd, strings.HasPrefix(command, "onionskin serve"))
		return
	}
	want := 0
	if code := regexp.MustCompile(`exits? (\d)`).FindStringSubmatch(comment); code != nil {
		want, _ = strconv.Atoi(code[1])
	}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want {
		r.Errorf("%s: exit %d\n%s", line, cmd.ProcessState.ExitCode(), out)
	}
}

func (r *reader) serve(cmd *exec.Cmd, captures bool) {
	r.Helper()
	var log strings.Builder
	cmd.Stderr = &log
	printed, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	address, _ := bufio.NewReader(printed).ReadString('\n')
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		_ = cmd.Wait()
		r.Fatalf("%s printed %q\n%s", cmd, address, &log)
	}
	if captures {
		r.env = append(r.env, "ONIONSKIN_SERVER="+strings.TrimSpace(address))
	}
}
