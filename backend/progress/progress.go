// Package progress shows how far a long job is: as a bar on a terminal, and as plain lines in a log.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A log gets a line for each tenth of the job, and one at least this often while it moves.
const longestSilence = 15 * time.Second

// Meter follows one job. Its methods must not be called at the same time.
type Meter struct {
	out      io.Writer
	verb     string
	terminal bool
	bar      *progressbar.ProgressBar
	tenths   int
	printed  time.Time
}

// New returns a meter that writes to a file, such as standard error.
func New(out *os.File, verb string) *Meter {
	terminal := term.IsTerminal(int(out.Fd())) && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb"
	return &Meter{out: out, verb: verb, terminal: terminal, tenths: -1}
}

// Set says how much is done.
func (m *Meter) Set(done, total int) {
	// A meter can follow several jobs in turn.
	if done == 0 {
		m.Close()
		m.bar, m.tenths = nil, -1
	}
	if m.terminal {
		if m.bar == nil {
			m.bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(m.out), progressbar.OptionSetDescription(m.verb), progressbar.OptionFullWidth(),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(80*time.Millisecond),
				progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
		}
		_ = m.bar.Set(done)
		return
	}
	if tenths := 10 * done / max(1, total); tenths > m.tenths || time.Since(m.printed) > longestSilence {
		m.tenths, m.printed = tenths, time.Now()
		fmt.Fprintf(m.out, "%s %d/%d\n", m.verb, done, total)
	}
}

// Close takes the bar off the terminal.
func (m *Meter) Close() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
