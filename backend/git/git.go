// Package git asks the git program about the checkout that a source was built from.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// errNoRepo means that there is nothing to ask: no repository, or no git.
var errNoRepo = errors.New("not in a git repository")

// run returns what git prints, without the final line break.
func run(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := output(ctx, dir, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	// Messages are matched in English, and a status must not lock the index against the user's own git.
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch message := strings.TrimSpace(stderr.String()); {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound), strings.Contains(message, "not a git repository"):
		return nil, errNoRepo
	default:
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, message)
	}
}
