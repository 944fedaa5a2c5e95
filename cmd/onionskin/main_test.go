package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"onionskin": main})
}

// scriptCommands are the commands that scripts may use besides testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	// "exits N PROGRAM ARGS..." runs a program and checks its exit code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		err := ts.Exec(args[1], args[2:]...)
		if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
			code = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	},
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Cmds:                scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ONIONSKIN_BROWSER", os.Getenv("ONIONSKIN_BROWSER"))
			// The browser puts a socket there, and a socket's path is short.
			env.Setenv("TMPDIR", os.TempDir())
			return nil
		},
	})
}
