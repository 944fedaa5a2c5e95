// The Onionskin desktop app. Wails builds only a main package that lies beside wails.json.
package main

import (
	"fmt"
	"os"

	"github.com/onionskin/onionskin/viewer/desktop"
)

func main() {
	if err := desktop.Run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "onionskin-desktop:", err)
		os.Exit(2)
	}
}
