package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["backdate"] = backdate }

// backdate is "backdate FOLDER". It makes every file there two days old.
func backdate(ts *testscript.TestScript, _ bool, args []string) {
	then := time.Now().AddDate(0, 0, -2)
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(name, then, then)
	}))
}
