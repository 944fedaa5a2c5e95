package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// cost is what one row took on one store, at one size.
type cost struct {
	seconds, cpu, megabytes float64
	traffic
}

// table holds, for each row and store, a cost at each size that was run.
type table struct {
	rows  []string
	costs map[[2]string][]cost
}

func (t *table) add(row, store string, c cost) {
	if t.costs == nil {
		t.costs = map[[2]string][]cost{}
	}
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	t.costs[[2]string{row, store}] = append(t.costs[[2]string{row, store}], c)
}

func (t *table) print(w io.Writer, latency time.Duration) {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "usual / ten times\tfolder: s\tgrowth\tMB\tS3: s\tgrowth\tCPU s\tMB\trequests\twaits")
	seconds, megabytes := func(c cost) float64 { return c.seconds }, func(c cost) float64 { return c.megabytes }
	for _, row := range t.rows {
		folder, s3 := t.costs[[2]string{row, "folder"}], t.costs[[2]string{row, "s3"}]
		fmt.Fprintln(out, strings.Join([]string{
			row, cell(folder, "%.2f", seconds), growth(folder), cell(folder, "%.0f", megabytes),
			cell(s3, "%.2f", seconds), growth(s3), cell(s3, "%.1f", func(c cost) float64 { return c.cpu }), cell(s3, "%.0f", megabytes),
			cell(s3, "%.0f", func(c cost) float64 { return float64(c.requests) }),
			cell(s3, "%.0f", func(c cost) float64 { return float64(c.waited) / float64(max(latency, 1)) }),
		}, "\t"))
	}
	_ = out.Flush()
	fmt.Fprintf(w, "\nUsual is %d builds and %d shots. The newest %d builds have every shot, and the others %d. One shot in %d changes.\n",
		sizes[0].builds, sizes[0].shots, fullBuilds, smallShots, changeEvery)
	fmt.Fprintf(w, "Each S3 request is held for %s. Waits is the time with any request held, in those units: the serial round trips.\n", latency)
	fmt.Fprintln(w, "MB is the peak resident memory of the program, without its browser. A screen's CPU and MB are the server's.")
}

func cell(costs []cost, format string, figure func(cost) float64) string {
	var parts []string
	for _, c := range costs {
		parts = append(parts, fmt.Sprintf(format, figure(c)))
	}
	return strings.Join(parts, " / ")
}

func growth(costs []cost) string {
	if len(costs) < 2 {
		return ""
	}
	return fmt.Sprintf("%.1fx", costs[1].seconds/costs[0].seconds)
}
