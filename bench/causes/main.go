// Command causes measures how often compare names the true cause of a change, and how well it groups one.
// The scripts beside it know the program only by its command line.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/onionskin/onionskin/backend/browser"
)

func main() {
	work := flag.String("work", "build/work", "where to leave the sites and stores")
	storybook := flag.String("storybook", "build/work/bench-storybook", "the built 200-story Storybook")
	seed := flag.String("seed", "1", "picks the edits")
	perKind := flag.String("per-kind", "16", "edits of each of the eight kinds")
	flag.Parse()
	log.SetFlags(0)

	chromium, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	if err != nil {
		log.Fatal(err)
	}
	run := func(script string, args ...string) error {
		cmd := exec.Command("node", append([]string{"bench/causes/" + script + ".mjs", filepath.Join(*work, "causes-"+script)}, args...)...)
		cmd.Env = append(os.Environ(), "ONIONSKIN_BROWSER="+chromium)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", script, err)
		}
		return nil
	}
	if err := errors.Join(run("edits", *seed, *perKind), run("radius", *storybook)); err != nil {
		log.Fatal(err)
	}
}
