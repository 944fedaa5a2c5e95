package git

import (
	"context"
	"errors"
	"os/exec"
	"strings"
)

// Commit returns the commit that a revision such as HEAD~1 or origin/main names in the checkout
// that holds dir. It is empty if git knows no such commit, or there is no checkout.
func Commit(ctx context.Context, dir, revision string) (string, error) {
	// These would be read as an option and as an exclusion.
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", nil
	}
	commit, err := run(ctx, dir, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); errors.Is(err, errNoRepo) || ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return commit, err
}
