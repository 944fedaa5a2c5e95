//go:build unix

// Package databasetest runs a Postgres on loopback for a test.
package databasetest

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // The driver.
)

// Postgres refuses to run as root.
const nobody = 65534

// Postgres is a server that lasts as long as its test.
type Postgres struct {
	t           testing.TB
	bin, folder string
	port        int
	running     *exec.Cmd
	databases   atomic.Int64
}

// Start runs the Postgres on PATH, or Debian's. Without one the test is skipped, or fails if CI is set.
func Start(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if program, err := exec.LookPath("initdb"); err == nil {
		found = append(found, program)
	}
	if len(found) == 0 && os.Getenv("CI") == "" {
		t.Skip("Postgres is not installed; make test installs it")
	} else if len(found) == 0 {
		t.Fatal("Postgres is not installed")
	}
	p := &Postgres{t: t, bin: filepath.Dir(found[len(found)-1])}
	// Another user could not enter the test's own folder.
	var err error
	p.folder, err = os.MkdirTemp("", "postgres-")
	p.check(err)
	t.Cleanup(func() {
		p.Stop()
		_ = os.RemoveAll(p.folder)
	})
	if os.Geteuid() == 0 {
		p.check(os.Chown(p.folder, nobody, nobody))
	}
	if out, err := p.command("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	p.port = listener.Addr().(*net.TCPAddr).Port
	p.check(listener.Close())
	p.Resume()
	return p
}

func (p *Postgres) check(err error) {
	if p.t.Helper(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, program), append(args, "-D", filepath.Join(p.folder, "data"))...)
	if cmd.Dir = p.folder; os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// Resume starts a stopped server, and waits until it answers.
func (p *Postgres) Resume() {
	log, err := os.Create(filepath.Join(p.folder, "log"))
	p.check(err)
	defer log.Close()
	cmd := p.command("postgres", "-F", "-h", "127.0.0.1", "-p", strconv.Itoa(p.port), "-k", p.folder, "-N", "300")
	cmd.Stderr = log
	p.check(cmd.Start())
	p.running = cmd
	for deadline := time.Now().Add(time.Minute); p.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			text, _ := os.ReadFile(log.Name())
			p.t.Fatalf("Postgres did not start:\n%s", text)
		}
	}
}

// Stop cuts every connection, and keeps the data.
func (p *Postgres) Stop() {
	if p.running != nil {
		_, _ = p.running.Process.Signal(syscall.SIGINT), p.running.Wait()
		p.running = nil
	}
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://test@127.0.0.1:%d/%s?sslmode=disable", p.port, database)
}

func (p *Postgres) exec(statement string) error {
	db, err := sql.Open("pgx", p.url("postgres"))
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

// NewDatabase returns the URL of an empty one.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	if err := p.exec("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return p.url(name)
}

// BySocket makes a database's URL use the server's socket, which is gone while it is stopped.
func (p *Postgres) BySocket(url string) string { return url + "&host=" + p.folder }
