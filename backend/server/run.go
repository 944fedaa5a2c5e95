package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/account"
	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/database"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/guard"
	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/render"
)

const (
	minTokenLength = 16
	parallelFiles  = 16
)

// Options configure an instance.
type Options struct {
	Addr string
	// URL is where people reach the server. StoriesURL is where they reach hosted builds, with a * for each one's own name.
	URL, StoriesURL string
	// Database is a SQLite file or a Postgres URL.
	Database   string
	AdminToken string
	// With no Targets, the instance only hosts. Allow lists the private addresses that pages may reach.
	Targets []*render.Target
	Allow   []string
	// Slots is how many captures run at once, each with Tabs tabs.
	Slots, Tabs, ShardSize int
	Lease                  time.Duration

	GitHub forge.Access
	Viewer Viewer
	Tool   string
	Log    *slog.Logger
}

func (o *Options) check() error {
	var errs []error
	require := func(ok bool, message string) {
		if !ok {
			errs = append(errs, errors.New(message))
		}
	}
	isOrigin := func(address string) bool {
		u, err := url.Parse(address)
		return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.Scheme+"://"+u.Host == address
	}
	o.URL, o.StoriesURL = strings.TrimSuffix(o.URL, "/"), strings.ToLower(strings.TrimSuffix(o.StoriesURL, "/"))
	require(o.URL == "" || isOrigin(o.URL), "--url is like https://shots.example.com, with no path")
	require(o.StoriesURL == "" || strings.Contains(o.StoriesURL, "://*.") && isOrigin(strings.Replace(o.StoriesURL, "*", "x", 1)),
		"--stories-url is like https://*.stories.example.com: each build needs an origin of its own")
	require(o.Slots >= 1 && o.ShardSize >= 1 && o.Tabs >= 0, "--concurrency, --shard-size and --workers must be at least 1")
	require(o.Lease >= time.Second, "--lease must be at least 1s")
	host, _, _ := net.SplitHostPort(o.Addr)
	require(o.AdminToken == "" || len(o.AdminToken) >= minTokenLength || guard.IsLoopback(host),
		fmt.Sprintf("%s must have at least %d characters, unless the server listens on loopback", api.TokenVariable, minTokenLength))
	return errors.Join(errs...)
}

// Started says where an instance listens. AdminToken and SignInURL are set on a database's first start.
type Started struct {
	URL        string `json:"url"`
	AdminToken string `json:"adminToken,omitempty"`
	SignInURL  string `json:"signInUrl,omitempty"`
}

// Run serves until ctx ends, and then until the captures under way have.
func Run(ctx context.Context, cat *catalog.Catalog, options Options, started func(Started)) (err error) {
	if err := options.check(); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Addr)
	if err != nil {
		return fmt.Errorf("%w: choose another --addr", err)
	}
	defer listener.Close()
	s := &Server{Options: options, catalog: cat, buffers: make(chan struct{}, parallelFiles)}
	if err := cat.Create(ctx); err != nil {
		return err
	}
	if s.db, err = database.Open(ctx, s.Database); err != nil {
		return err
	}
	defer s.db.Close()
	if database.IsShared(s.Database) {
		if err := s.pair(ctx); err != nil {
			return err
		}
	}
	s.accounts = account.New(s.db, s.AdminToken)
	if err := s.startQueue(ctx, listener.Addr().String()); err != nil {
		return err
	}
	at := Started{URL: cmp.Or(s.URL, "http://"+reachable(listener.Addr()))}
	if at.AdminToken, err = s.accounts.FirstAdmin(ctx); err != nil {
		return err
	} else if at.AdminToken != "" {
		at.SignInURL = at.URL + "/signin?token=" + at.AdminToken
	}

	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn)}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.Log.Info("serving", "url", at.URL, "store", cat.Store().String())
	started(at)
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.draining.Store(true)
	s.Log.Info("draining: the captures under way are finished first")
	ctx = context.WithoutCancel(ctx)
	err = errors.Join(err, s.queue.Drain(ctx))
	closing, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// A client whose request is cut off repeats it.
	_ = server.Shutdown(closing)
	return err
}

// reachable turns a wildcard address into one that a browser can open.
func reachable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("localhost:%d", tcp.Port)
	}
	return address.String()
}

func (s *Server) startQueue(ctx context.Context, listening string) (err error) {
	own := []string{listening}
	if s.URL != "" {
		own = append(own, s.URL)
	}
	s.worker = &render.Worker{Catalog: s.catalog, Targets: s.Targets, ShardSize: s.ShardSize, Tabs: s.Tabs, Slots: s.slots, GitHub: s.GitHub, Tool: s.Tool, Log: s.Log}
	if s.worker.Guard, err = guard.New(s.Allow, own); err != nil {
		return err
	}
	ready := false
	for _, target := range s.Targets {
		if target.Watch(ctx); target.State().Problem != "" {
			s.Log.Warn("a target is not ready", "target", target.Name, "cause", target.State().Problem)
		} else {
			ready = true
		}
	}
	if len(s.Targets) > 0 && !ready && database.IsShared(s.Database) {
		return fmt.Errorf("no target is ready, so this instance would fail the others' jobs: %s", s.Targets[0].State().Problem)
	}
	if ready && runtime.GOOS == "linux" && os.Geteuid() == 0 {
		s.Log.Warn("the browser has no sandbox, because the server runs as root: run it as another user")
	}
	host, _ := os.Hostname()
	id := fmt.Sprintf("%.60s-%.5s", host, strings.ToLower(rand.Text()))
	s.queue, err = queue.New(s.db, queue.Options{Lease: s.Lease, Worker: s.worker, Log: s.Log.With("instance", id), Instance: func() api.Instance {
		instance := api.Instance{ID: id, Draining: s.draining.Load(), Targets: []api.Target{}}
		for _, target := range s.Targets {
			instance.Slots, instance.Targets = s.Slots, append(instance.Targets, target.State())
		}
		return instance
	}})
	if err != nil {
		return err
	}
	return s.queue.Start(ctx)
}

func (s *Server) slots(ctx context.Context) (total int) {
	// Not knowing only makes for fewer shards.
	instances, _ := s.queue.Instances(ctx)
	for _, instance := range instances {
		if !instance.Draining {
			total += instance.Slots
		}
	}
	return total
}
