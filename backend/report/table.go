package report

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	// maxRows is how many shots of one status are listed. The JSON has them all.
	maxRows = 50
	// maxKeyColumn keeps one long key from pushing every detail off the screen.
	maxKeyColumn = 60
)

// table lists shots by status, key and detail.
type table struct {
	rows   [][3]string
	counts map[string]int
}

// add takes the rows of each status together.
func (t *table) add(status, key, detail string) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	if t.counts[status]++; t.counts[status] <= maxRows {
		t.rows = append(t.rows, [3]string{status, Text(key), Text(detail)})
	}
}

func (t *table) writeTo(out *strings.Builder) {
	width := 0
	for _, row := range t.rows {
		if w := uniseg.StringWidth(row[1]); w <= maxKeyColumn {
			width = max(width, w)
		}
	}
	for i, row := range t.rows {
		status, key, detail := row[0], row[1], row[2]
		fmt.Fprintf(out, "%-7s  %s", status, key)
		if detail != "" {
			fmt.Fprintf(out, "%*s  %s", max(width-uniseg.StringWidth(key), 0), "", detail)
		}
		out.WriteByte('\n')
		if more := t.counts[status] - maxRows; more > 0 && (i+1 == len(t.rows) || t.rows[i+1][0] != status) {
			fmt.Fprintf(out, "%-7s  and %d more: --json lists them all\n", status, more)
		}
	}
	if len(t.rows) > 0 {
		out.WriteByte('\n')
	}
}
