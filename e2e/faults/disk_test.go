//go:build linux

package faults

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

const noSpace = "no space left on device"

// disk is a file system of its own, in memory.
type disk string

func mountDisk(t *testing.T, folder string) disk {
	check(os.MkdirAll(folder, 0o777))
	if err := unix.Mount("tmpfs", folder, "tmpfs", 0, "size=64m"); err != nil {
		t.Skipf("a disk to fill takes the right to mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { check(unix.Unmount(folder, unix.MNT_DETACH)) })
	return disk(folder)
}

// room is what a disk has left: pages of data, or else files and folders.
type room struct {
	inodes bool
	n      int
}

// during runs a command while the disk has little room.
func (d disk) during(r room, run func() outcome) outcome {
	remount := func(options string) { check(unix.Mount("", string(d), "", unix.MS_REMOUNT, options)) }
	// A size of 0 means no limit, so the disk is never empty.
	write(string(d)+"/filler", []byte("x"))
	var stat unix.Statfs_t
	check(unix.Statfs(string(d), &stat))
	if r.inodes {
		remount(fmt.Sprint("nr_inodes=", int(stat.Files-stat.Ffree)+r.n))
	} else {
		remount(fmt.Sprint("nr_blocks=", int(stat.Blocks-stat.Bfree)+r.n))
	}
	o := run()
	remount("size=64m,nr_inodes=10000")
	check(os.Remove(string(d) + "/filler"))
	return o
}

// fillUntilItFits gives a job more room each time, so that each of its writes is the first to fail once.
func fillUntilItFits(t *testing.T, j job, inodes bool, start func(*testing.T) (world, disk)) {
	for r, fits := (room{inodes: inodes}), false; !fits; r.n++ {
		fits = true
		t.Run(fmt.Sprintf("%+v", r), func(t *testing.T) {
			w, d := start(t)
			o := d.during(r, func() outcome { return w.run(j.line) })
			switch {
			case o.code != 0:
				w.says(o, noSpace)
			case !o.mentions(noSpace):
				if j.succeeded(w); r.n == 0 {
					t.Error("the full disk stopped nothing")
				}
				return
			}
			j.recovers(w)
			fits = t.Failed()
		})
	}
}

func TestTheStoresDiskFills(t *testing.T) {
	t.Parallel()
	for _, j := range []job{importing, approving, indexing} {
		t.Run(j.name, func(t *testing.T) {
			seeded := j.seed(newWorld(t))
			fillUntilItFits(t, j, j.name == importing.name, func(t *testing.T) (world, disk) {
				d := mountDisk(t, t.TempDir())
				return seeded.copyTo(t, inFolder(string(d)+"/store")), d
			})
		})
	}
	t.Run("gc makes room", func(t *testing.T) {
		seeded, d := newWorld(t), mountDisk(t, t.TempDir())
		w := seeded.copyTo(t, inFolder(string(d)+"/store"))
		if o := d.during(room{}, func() outcome { return w.run(collecting.line) }); o.code != 0 {
			w.says(o, noSpace)
		}
		if w.has("web/trash/builds/doomed.json") {
			t.Error("nothing was purged")
		}
		collecting.recovers(w)
	})
	t.Run("a new store", func(t *testing.T) {
		u := newUser(t)
		fresh.writeTo(u.checkout + "/fresh")
		d := mountDisk(t, t.TempDir())
		u = u.with("ONIONSKIN_STORE=" + string(d) + "/store")
		u.says(d.during(room{}, func() outcome { return u.run(importing.line) }), noSpace)
		u.exits(0, importing.line)
		if ignored, _ := os.ReadFile(string(d) + "/store/.gitignore"); string(ignored) != "*\n" {
			t.Errorf("the store's .gitignore is %q", ignored)
		}
	})
}

func TestTheBaselineFoldersDiskFills(t *testing.T) {
	t.Parallel()
	j := approvingIntoFolder
	seeded := j.seed(newWorld(t))
	fillUntilItFits(t, j, false, func(t *testing.T) (world, disk) {
		d := mountDisk(t, seeded.checkout+"/baseline")
		return j.start(seeded.copyTo(t, inNewFolder(t))), d
	})
}

// A browser may need no room, or die for lack of it. It must not give wrong pictures.
func TestTheTemporaryDiskFills(t *testing.T) {
	t.Parallel()
	j := shooting
	seeded := j.seed(newWorld(t))
	d := mountDisk(t, seeded.temp)
	reference := seeded.copyTo(t, inNewFolder(t))
	reference.exits(0, j.line)
	for _, r := range []room{{}, {inodes: true}, {inodes: true, n: 2}} {
		t.Run(fmt.Sprintf("%+v", r), func(t *testing.T) {
			w := seeded.copyTo(t, inNewFolder(t))
			o := d.during(r, func() outcome { return w.run(j.line) })
			if o.code != 0 {
				w.says(o, noSpace)
				if w.tempIsEmpty(); o.mentions("browser install") {
					t.Errorf("the remedy is wrong: %s", o.log)
				}
				w.exits(0, j.line)
			}
			j.succeeded(w)
			for i, shot := range reference.labelled("site").Shots {
				if w.labelled("site").Shots[i].PixelHash != shot.PixelHash {
					t.Errorf("%s has other pixels", shot.Key)
				}
			}
		})
	}
}
