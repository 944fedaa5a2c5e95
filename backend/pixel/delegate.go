package pixel

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
)

// Decoder starts a host's own PNG decoder, such as a browser's, which works on other threads and
// is several times as fast as WASM. It is given only opaque 8-bit files with nothing to interpret.
// The file is the parts joined, and may hold more rows than its header says.
type Decoder func(parts ...[]byte) Frame

// Frame is an image that a Decoder is working on.
type Frame interface {
	// Read waits for the image, and fills dst with whole rows from y on, at 4 bytes a pixel.
	Read(dst []byte, y int) Layout
	Close()
}

// Layout is the order of a Frame's channels. The fourth is ignored.
type Layout int

// Undecoded is any failure. The package then decodes the file itself, and words any error.
const (
	Undecoded Layout = iota
	RedFirst
	BlueFirst
)

const (
	// A smaller image is decoded before a host has started. Of a larger one, it would hold too much.
	minDelegated, maxDelegated = 1 << 16, 1 << 26
	// frameBandSize is larger than bandSize, since each Read is a round trip to the host.
	frameBandSize = 512 << 10
)

func (in Input) parse() (*file, error) {
	f, err := parse(in.PNG)
	if err != nil {
		return nil, named(in.Name, err)
	}
	f.decoder = in.Decoder
	return f, nil
}

func (f *file) delegates(rows int) bool {
	return f.decoder != nil && f.step == rgb && !f.annotated && f.width*rows >= minDelegated && f.width*rows <= maxDelegated
}

// delegate is open for the first rows of a file that delegates.
func (f *file) delegate(rows int) bands {
	// A host decodes whole images, so it is told that the image ends there.
	const name, height, checksum = len(signature) + 4, len(signature) + 12, len(signature) + 8 + headerSize
	header := slices.Clone(f.data[:checksum])
	binary.BigEndian.PutUint32(header[height:], uint32(rows))
	header = binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header[name:]))
	return &delegated{file: f, frame: f.decoder(header, f.data[len(header):]), end: rows, ring: spareRings.Get().(*frameRing)}
}

type frameRing [bandsInUse]band

var spareRings = sync.Pool{New: func() any { return new(frameRing) }}

// delegated yields the rows of a Frame.
type delegated struct {
	file         *file
	frame        Frame
	ring         *frameRing
	turn, y, end int
	// own takes over if the frame fails.
	own bands
}

func (d *delegated) next() ([]row, error) {
	if d.own != nil {
		return d.own.next()
	}
	b := &d.ring[d.turn%len(d.ring)]
	stride := d.file.width * rgba
	// Bands are a multiple of the stream's, so that it can take over between any two.
	unit := d.file.bandRows()
	count := min(unit*max(frameBandSize/(unit*stride), 1), d.end-d.y)
	b.buf = resize(b.buf, count*stride+overread)
	layout := d.frame.Read(b.buf[:count*stride], d.y)
	if layout == Undecoded {
		return d.takeOver()
	}
	b.rows = b.rows[:0]
	for i := range count {
		b.rows = append(b.rows, pack(b.buf[i*stride:(i+1)*stride], layout))
	}
	d.turn, d.y = d.turn+1, d.y+count
	return b.rows, nil
}

func (d *delegated) takeOver() ([]row, error) {
	d.own = d.file.open(bandsInUse)
	for y := 0; ; {
		rows, err := d.own.next()
		if err != nil || y == d.y {
			return rows, err
		}
		y += len(rows)
	}
}

func (d *delegated) close() {
	d.frame.Close()
	spareRings.Put(d.ring)
	if d.own != nil {
		d.own.close()
	}
}
