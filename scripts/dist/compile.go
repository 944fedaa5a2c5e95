package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const stampVariable = "github.com/onionskin/onionskin/backend/version.stamp"

func (r *release) compilePrograms(p platform) (files, error) {
	fmt.Println("Building the programs for", p)
	return r.compile(p.environment(false), "", "", "./cmd/...")
}

func (r *release) compileDesktop(p platform) (files, error) {
	fmt.Println("Building the desktop app for", p)
	environment := p.environment(p.desktopUsesCgo())
	if p.os != "windows" {
		return r.compile(environment, "onionskin-desktop", "", "-tags", r.desktopTags, ".")
	}
	const name = "onionskin-desktop.exe"
	// Without this flag, a console opens beside the window.
	built, err := r.compile(environment, name, "-H windowsgui", "-tags", r.desktopTags, ".")
	if err != nil {
		return nil, err
	}
	app, err := withResources(built[name].data, r.version)
	return files{name: {data: app, program: true}}, err
}

// compile returns the programs, which have their packages' names unless one is given. Only the
// linker's flags differ from those of make build and make desktop, so they share compiled packages.
func (r *release) compile(environment []string, name, linking string, args ...string) (files, error) {
	folder, err := os.MkdirTemp(r.work, "")
	if err != nil {
		return nil, err
	}
	linking = fmt.Sprintf("-ldflags=-s -w -X %s=%s %s", stampVariable, r.version, linking)
	if _, err := goCommand(environment, append([]string{"build", "-trimpath", linking, "-o", filepath.Join(folder, name)}, args...)...); err != nil {
		return nil, err
	}
	return readFolder(folder)
}

func goCommand(environment []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), environment...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}
