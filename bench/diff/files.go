package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/onionskin/onionskin/bench/measure"
)

// odiffDiffers is the exit code of odiff for images that differ.
const odiffDiffers = 22

// odiff is the program itself, without the Node script that its package puts in front.
func odiff() string {
	return filepath.Join("bench/node_modules/@odiff", runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), "odiff")
}

// files times each tool from the start of its process to its verdict. Neither writes an image.
func (b *bench) files() {
	var against speeds
	fmt.Fprintln(b.details, "file to verdict, ms\tonionskin\todiff\tour speed")
	for _, p := range b.pairs() {
		ms := race(
			command(differs, onionskin, "diff", p.Base, p.Head, "--threshold", threshold),
			command(odiffDiffers, odiff(), p.Base, p.Head, "--threshold", threshold, "--antialiasing"))
		fmt.Fprintf(b.details, "%s\t%.1f\t%s\n", p.Name, ms[0], against.add(p.Name, ms[0], ms[1]))
	}
	fmt.Fprintln(b.details)
	b.summarise("diff, file to verdict, against odiff", against, "2x")
}

func (b *bench) memory() {
	var ours, theirs int
	var worst string
	for _, p := range b.pairs() {
		if !strings.HasPrefix(p.Name, "longest") {
			continue
		}
		if mb := must(measure.ResidentMB(exec.Command(onionskin, "diff", p.Base, p.Head), differs)); mb > ours {
			ours, worst = mb, p.Name
			theirs = must(measure.ResidentMB(exec.Command(odiff(), p.Base, p.Head, "--antialiasing"), odiffDiffers))
		}
	}
	fmt.Fprintf(b.targets, "memory, 1280x20,000 pair\t%d MB\tunder 60 MB\t%s, where odiff takes %d MB\n", ours, worst, theirs)
}
