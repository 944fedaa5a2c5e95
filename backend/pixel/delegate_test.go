package pixel

import (
	"bytes"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// fakeHost decodes as a browser does, until it has answered a number of reads.
type fakeHost struct {
	layout         Layout
	reads          int
	opened, closed int
}

type fakeFrame struct {
	host  *fakeHost
	image *Image
}

func (h *fakeHost) decode(parts ...[]byte) Frame {
	h.opened++
	image, _ := Decode(slices.Concat(parts...))
	return fakeFrame{h, image}
}

func (f fakeFrame) Close() { f.host.closed++ }

func (f fakeFrame) Read(dst []byte, y int) Layout {
	if f.host.reads--; f.host.reads < 0 || f.image == nil {
		return Undecoded
	}
	f.image.RGBA(dst, Box{Y: y, Width: f.image.Width, Height: len(dst) / rgba / f.image.Width})
	for i := 0; f.host.layout == BlueFirst && i < len(dst); i += rgba {
		dst[i], dst[i+2] = dst[i+2], dst[i]
	}
	return f.host.layout
}

func TestAHostDecoderChangesNothing(t *testing.T) {
	for seed := range uint64(24) {
		p := newPainter(seed, false)
		width, height := 300+p.IntN(40), 300+p.IntN(600)
		picture := canvas(width, height, color.NRGBA{R: 200, G: 100, B: 30, A: 255})
		var plain, hosted [2]Input
		host := &fakeHost{layout: []Layout{RedFirst, BlueFirst}[p.IntN(2)], reads: p.IntN(8)}
		for i, hashed := 0, p.IntN(2) == 0; i < len(plain); i++ {
			for range 20 {
				picture.Pix[p.IntN(width*height)*rgba+p.IntN(rgb)] = byte(p.Uint32())
			}
			var lines []byte
			for line := range slices.Chunk(slices.Clone(picture.Pix), picture.Stride) {
				lines = append(append(lines, filterNone), canonical(line).pix...)
			}
			plain[i].PNG = assemble(header(uint32(width), uint32(height), trueColour, 0), chunk("IDAT", deflated(lines)))
			if hosted[i] = (Input{PNG: plain[i].PNG, Decoder: host.decode}); hashed {
				hosted[i].Rows = must(Fingerprint(plain[i].PNG)).Rows
			}
		}
		if got, want := must(Compare(hosted[0], hosted[1], Rules{}, nil)), must(Compare(plain[0], plain[1], Rules{}, nil)); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
		pix := make([]byte, len(picture.Pix))
		must(DecodeAll(hosted[1]))[0].RGBA(pix, Box{Width: width, Height: height})
		if !bytes.Equal(pix, picture.Pix) || host.opened == 0 || host.opened != host.closed {
			t.Fatalf("seed %d: the pixels differ, or frames leak: %+v", seed, host)
		}
	}
}

func TestAHostGetsOnlyPlainFiles(t *testing.T) {
	const size = 300
	lines := func(step int) []byte { return chunk("IDAT", deflated(make([]byte, size*(1+size*step)))) }
	host := &fakeHost{layout: RedFirst, reads: 9}
	for _, file := range [][]byte{
		assemble(header(size, size, trueColourAlpha, 0), lines(rgba)),
		assemble(header(size, size, trueColour, 0), chunk("gAMA", []byte{0, 1, 0, 0}), lines(rgb)),
		assemble(header(size, size, trueColour, 0), chunk("tRNS", make([]byte, 6)), lines(rgb)),
	} {
		if must(DecodeAll(Input{PNG: file, Decoder: host.decode})); host.opened > 0 {
			t.Fatalf("the host was given %q", file[:50])
		}
	}
	_, err := DecodeAll(Input{Name: "short.png", PNG: assemble(header(size, size+1, trueColour, 0), lines(rgb)), Decoder: host.decode})
	if host.opened != 1 || err == nil || !strings.HasPrefix(err.Error(), "short.png: the PNG is damaged") {
		t.Errorf("opened %d, error %v", host.opened, err)
	}
}
