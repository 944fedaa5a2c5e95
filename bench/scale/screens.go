package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/bench/measure"
)

const token = "osk_scale-benchmark-admin-token-for-loopback"

// screen is a page of the viewer. It is ready once Shown matches something and Gone nothing.
type screen struct {
	name  string
	URL   string `json:"url"`
	Shown string `json:"shown"`
	Gone  string `json:"gone"`
	Token string `json:"token"`
}

func (t *trial) screens(ctx context.Context) error {
	repo := "?r=" + url.QueryEscape(repoName)
	const shot, loading = ".pane canvas", ".shot .loading"
	screens := []screen{
		{name: "home", Shown: "a.row"},
		{name: "repo", URL: repo, Shown: "[role=option]"},
		{name: "build", URL: repo + "&build=before", Shown: shot, Gone: loading},
		{name: "comparison, first shot", URL: repo + "&a=before&b=after", Shown: shot, Gone: loading},
		{name: "history", URL: repo + "&history=" + url.QueryEscape("/"+pageName(0)), Shown: ".extent", Gone: ".extent .spinner"},
	}
	// Settling takes long, and fetches the same objects through either host.
	settled := screen{name: "comparison, all settled", URL: screens[3].URL, Shown: shot, Gone: "footer .spinner"}
	if err := t.host(ctx, "view", "--no-open", append(slices.Clone(screens), settled)); err != nil {
		return err
	}
	return t.host(ctx, "serve", "--capture=false --database ../server.db", screens)
}

// host starts a command that serves the viewer, and opens each screen through it with an empty cache.
func (t *trial) host(ctx context.Context, name, flags string, screens []screen) error {
	screens = slices.DeleteFunc(screens, func(s screen) bool { return !t.wanted(name + ": " + s.name) })
	if len(screens) == 0 {
		return nil
	}
	server := t.program(ctx, "main", fmt.Sprintf("onionskin %s --addr 127.0.0.1:0 %s", name, flags))
	server.Env = append(server.Env, "ONIONSKIN_TOKEN="+token)
	_, said, stop, err := converse(server)
	if err != nil {
		return err
	}
	defer stop()
	var started struct{ URL string }
	if err := said.Decode(&started); err != nil {
		return fmt.Errorf("%s did not start: %w", server, err)
	}
	home, err := url.Parse(started.URL)
	if err != nil {
		return err
	}
	program, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	if err != nil {
		return err
	}
	driver := exec.CommandContext(ctx, "node", "bench/scale/screens.mjs", program)
	driver.Stderr = os.Stderr
	ask, answers, quit, err := converse(driver)
	if err != nil {
		return err
	}
	defer quit()
	for _, s := range screens {
		s.URL, s.Token = home.Scheme+"://"+home.Host+"/"+s.URL, token
		t.bucket.take()
		peak, cpu := measure.WatchResident(server.Process.Pid), measure.CPU(server.Process.Pid)
		var milliseconds float64
		err := cmp.Or(ask.Encode(s), answers.Decode(&milliseconds))
		c := cost{milliseconds / 1000, (measure.CPU(server.Process.Pid) - cpu).Seconds(), peak(), t.bucket.take()}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", name, s.name, err)
		}
		t.record(name+": "+s.name, c)
	}
	return nil
}

// converse starts a program that reads and writes JSON.
func converse(cmd *exec.Cmd) (input *json.Encoder, output *json.Decoder, stop func(), err error) {
	var stdin io.WriteCloser
	var stdout io.Reader
	if stdin, err = cmd.StdinPipe(); err == nil {
		stdout, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	return json.NewEncoder(stdin), json.NewDecoder(stdout), func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	}, err
}
