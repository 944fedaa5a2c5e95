// Package doctor checks that a machine, a store and a checkout are fit for Onionskin, and says
// what to do about each thing that is not.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
)

// Status says how a check came out.
type Status string

// Onionskin works in spite of a Warning, and not past a Failure.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning"
	Failure Status = "failed"
)

// Check is the outcome of one.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

func found(name string, status Status, format string, args ...any) Check {
	return Check{Name: name, Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (c Check) mendBy(format string, args ...any) Check {
	c.Remedy = fmt.Sprintf(format, args...)
	return c
}

// Patient is what is examined.
type Patient struct {
	Config config.Config
	// Open opens the store. Server is set if that is a capture server's, which has the browser too.
	Open   func(context.Context) (*catalog.Catalog, error)
	Server string
	// Instances asks that server who is running.
	Instances func(context.Context) ([]api.Instance, error)
	// Origin is that of a viewer which reads the bucket from elsewhere, if there is one.
	Origin string
}

// Examine runs every check. It leaves nothing behind.
func Examine(ctx context.Context, p Patient) []Check {
	groups := []func(context.Context) []Check{p.configuration, p.browser, p.store, p.git}
	checks := make([][]Check, len(groups))
	var running sync.WaitGroup
	for i, group := range groups {
		running.Go(func() { checks[i] = group(ctx) })
	}
	running.Wait()
	return slices.Concat(checks...)
}

// Passed reports whether no check failed.
func Passed(checks []Check) bool {
	return !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failure })
}

func (p Patient) configuration(context.Context) []Check {
	if err := p.Config.Validate(); err != nil {
		return []Check{found("configuration", Failure, "%v", err).mendBy("Correct it in %s.", config.FileName)}
	}
	return []Check{found("configuration", OK, "every option has a valid value")}
}
