package pixel

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// bandSize is about how many bytes are decoded at a time: few enough to stay in the CPU's cache.
const bandSize = 128 << 10

// bands yields an image from the top, some rows at a time.
type bands interface {
	// next returns the rows that follow: at least 2*reach of them, unless they are the last.
	// It must not be called past the last row.
	next() ([]row, error)
	close()
}

// open starts decoding. The rows of the latest keep bands are valid; older ones are overwritten.
func (f *file) open(keep int) bands {
	if f.step == 0 {
		return &converter{file: f}
	}
	s := streams.Get().(*stream)
	s.file, s.y, s.turn = f, 0, 0
	s.ring = resize(s.ring, keep)
	s.above = resize(s.above, f.width*f.step)
	clear(s.above)
	return s
}

// eachRow decodes the whole file. A row is valid only during its visit.
func (f *file) eachRow(visit func(row)) error {
	source := f.open(1)
	defer source.close()
	return visitRows(source, f.height, visit)
}

func visitRows(source bands, height int, visit func(row)) error {
	for y := 0; y < height; {
		rows, err := source.next()
		if err != nil {
			return err
		}
		for _, r := range rows {
			visit(r)
		}
		y += len(rows)
	}
	return nil
}

// bandRows is the number of rows in each band of a stream but the last.
func (f *file) bandRows() int { return max(bandSize/(1+f.width*f.step), 2*reach) }

// stream decodes 8-bit RGB and RGBA without ever holding the whole image.
type stream struct {
	file     *file
	input    *bufio.Reader
	inflater io.ReadCloser
	ring     []band
	turn, y  int
	// above is the last line of the band before, which the filters of the next refer to.
	above []byte
}

type band struct {
	buf  []byte
	rows []row
}

var streams = sync.Pool{New: func() any {
	input := bufio.NewReaderSize(nil, 32<<10)
	return &stream{input: input, inflater: flate.NewReader(input)}
}}

func (s *stream) next() ([]row, error) {
	b := &s.ring[s.turn%len(s.ring)]
	s.turn++
	if err := s.fill(b); err != nil {
		return nil, damaged(err)
	}
	return b.rows, nil
}

// start reads past the zlib header. The checksum at the other end is never computed: it costs a
// pass over the pixels, and the chunks' checksums already cover the same data.
func (s *stream) start() error {
	chunks := make([]io.Reader, len(s.file.pixels))
	for i, chunk := range s.file.pixels {
		chunks[i] = bytes.NewReader(chunk)
	}
	s.input.Reset(io.MultiReader(chunks...))
	var header [2]byte
	if _, err := io.ReadFull(s.input, header[:]); err != nil {
		return err
	}
	const deflate, presetDictionary = 8, 0x20
	if header[0]&0x0f != deflate || header[1]&presetDictionary != 0 {
		return errors.New("its pixels are not in zlib format")
	}
	return s.inflater.(flate.Resetter).Reset(s.input, nil)
}

func (s *stream) fill(b *band) error {
	if s.y == 0 {
		if err := s.start(); err != nil {
			return err
		}
	}
	stride := 1 + len(s.above)
	count := min(s.file.bandRows(), s.file.height-s.y)
	s.y += count
	b.buf = resize(b.buf, count*stride+overread)
	if _, err := io.ReadFull(s.inflater, b.buf[:count*stride]); err != nil {
		return err
	}

	b.rows = b.rows[:0]
	above := s.above
	for i := range count {
		line := b.buf[i*stride+1 : (i+1)*stride]
		if err := unfilter(b.buf[i*stride], line, above, s.file.step); err != nil {
			return err
		}
		b.rows, above = append(b.rows, row{line, s.file.step}), line
	}
	copy(s.above, above)
	if s.file.step == rgba {
		for i, r := range b.rows {
			b.rows[i] = canonical(r.pix)
		}
	}
	return nil
}

func (s *stream) close() {
	s.file = nil
	s.input.Reset(nil)
	streams.Put(s)
}

// resize returns a slice of n elements, in the memory of s if it fits. The elements may be stale.
func resize[T any](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}
