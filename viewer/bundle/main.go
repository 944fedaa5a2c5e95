// Bundle rebuilds viewer/dist from frontend/ and wasm/. The same sources give the same bytes on
// any machine. It runs in viewer/, as go generate does, and needs npm ci to have been run.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	root      = ".."
	dist      = "viewer/dist"
	toolchain = "go1.27.3"
	// The plainer allocator and collector make a smaller download.
	experiments = "simd,nosizespecializedmalloc,nogreenteagc"
	// engineBudget bounds what a reader downloads before the first comparison.
	engineBudget = 1_200_000
)

func main() {
	err := os.Chdir(root)
	if err == nil {
		err = errors.Join(copyStatic("index.html"), copyStatic("icon.svg"), bundleFrontend(), compileEngine())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func copyStatic(name string) error {
	data, err := os.ReadFile(filepath.Join("frontend", name))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, name), data, 0o644)
}

func bundleFrontend() error {
	return run(exec.Command("npx", "--no-install", "esbuild",
		"app=frontend/src/main.tsx", "app=frontend/src/styles/app.css", "worker=frontend/src/engine/worker.ts",
		"--bundle", "--minify", "--format=esm", "--target=es2022,safari16.4", "--log-level=warning", "--outdir="+dist))
}

func compileEngine() error {
	work, err := os.MkdirTemp("", "onionskin-bundle")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	path := filepath.Join(work, "engine.wasm")
	// These packages do little for each byte that they read, so inlining only adds to the download.
	build := exec.Command("go", "build", "-gcflags=./backend/history=-l", "-gcflags=./backend/manifest=-l",
		"-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", path, "./wasm")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOTOOLCHAIN="+toolchain, "GOEXPERIMENT="+experiments, "GOFLAGS=-mod=readonly", "GOWASM=", "GOROOT=")
	if err := run(build); err != nil {
		return err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}

	// Compressing takes much longer than compiling.
	target := filepath.Join(dist, "engine.wasm.gz")
	if holds(target, module) {
		return nil
	}
	var compressed bytes.Buffer
	compress := exec.Command("node", "viewer/bundle/compress.mjs")
	compress.Stdin, compress.Stdout, compress.Stderr = bytes.NewReader(module), &compressed, os.Stderr
	if err := compress.Run(); err != nil {
		return fmt.Errorf("%s: %w", compress, err)
	}
	if compressed.Len() > engineBudget {
		return fmt.Errorf("the engine is %d bytes compressed, over its budget of %d", compressed.Len(), engineBudget)
	}
	return os.WriteFile(target, compressed.Bytes(), 0o644)
}

// holds reports whether a gzipped file is within the budget and has this content.
func holds(path string, content []byte) bool {
	file, err := os.ReadFile(path)
	if err != nil || len(file) > engineBudget {
		return false
	}
	reader, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return false
	}
	held, err := io.ReadAll(reader)
	return err == nil && bytes.Equal(held, content)
}

func run(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}
