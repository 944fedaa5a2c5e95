package git

import (
	"cmp"
	"context"
	"os/user"
	"strings"
)

// User is the name under which this person commits, else their login name.
func User(ctx context.Context, dir string) string {
	name, _ := run(ctx, dir, "config", "user.name")
	login := "unknown"
	if current, err := user.Current(); err == nil {
		login = current.Username
	}
	return cmp.Or(strings.TrimSpace(name), login)
}
