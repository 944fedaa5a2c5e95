package pixel

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func chunk(name string, body []byte) []byte {
	framed := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name...), body...)
	return binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(framed[4:]))
}

func header(width, height uint32, colourType, interlace byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return chunk("IHDR", append(size, 8, colourType, 0, 0, interlace))
}

func deflated(lines []byte) []byte {
	var out bytes.Buffer
	w := must(zlib.NewWriterLevel(&out, zlib.BestSpeed))
	must(w.Write(lines))
	return must(&out, w.Close()).Bytes()
}

func assemble(chunks ...[]byte) []byte {
	return slices.Concat([]byte(signature), slices.Concat(chunks...), chunk("IEND", nil))
}

// decodesAsStandard checks Decode against image/png.
func decodesAsStandard(t rapid.TB, file []byte) {
	t.Helper()
	got, want := must(Decode(file)), must(png.Decode(bytes.NewReader(file)))
	pix := make([]byte, got.Width*got.Height*rgba)
	got.RGBA(pix, Box{Width: got.Width, Height: got.Height})
	for i := range got.Width * got.Height {
		c := color.NRGBAModel.Convert(want.At(i%got.Width, i/got.Width)).(color.NRGBA)
		if c.A == 0 {
			c = color.NRGBA{}
		}
		if have := [rgba]byte(pix[i*rgba:]); have != [rgba]byte{c.R, c.G, c.B, c.A} {
			t.Fatalf("pixel %d is %v, want %v", i, have, c)
		}
	}
}

func TestStreamDecodesEveryFilter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPainter(rapid.Uint64().Draw(t, "seed"), false)
		width, height, kind := 1+p.IntN(40), 1+p.IntN(12), p.IntN(2)
		if p.IntN(40) == 0 {
			width += bandSize / 16
		}
		var lines []byte
		for range height {
			lines = append(lines, byte(p.IntN(5)))
			for range width * (rgb + kind) {
				lines = append(lines, []byte{0, 255, byte(p.Uint32())}[p.IntN(3)])
			}
		}
		chunks := [][]byte{header(uint32(width), uint32(height), []byte{trueColour, trueColourAlpha}[kind], 0), chunk("IDAT", nil)}
		for part := range slices.Chunk(deflated(lines), 1+p.IntN(500)) {
			chunks = append(chunks, chunk("IDAT", part))
		}
		decodesAsStandard(t, assemble(chunks...))
	})
}

func TestTransparentColourKey(t *testing.T) {
	decodesAsStandard(t, assemble(header(2, 1, trueColour, 0), chunk("tRNS", []byte{0, 1, 0, 2, 0, 3}),
		chunk("IDAT", deflated([]byte{filterNone, 1, 2, 3, 4, 5, 6}))))
}

func TestEncodingDoesNotMatter(t *testing.T) {
	const dark, light = 40, 200
	bounds := image.Rect(0, 0, 2, 2)
	grey := &image.Gray{Pix: []byte{dark, light, light, light}, Stride: 2, Rect: bounds}
	as := func(m draw.Image) []byte {
		draw.Draw(m, bounds, grey, image.Point{}, draw.Src)
		return encode(t, m)
	}
	d, l := []byte{dark, dark, dark, 255}, []byte{light, light, light, 255}
	none := []byte{filterNone}
	plain := as(image.NewNRGBA(bounds))
	for name, file := range map[string][]byte{
		"grey":        encode(t, grey),
		"16-bit grey": as(image.NewGray16(bounds)),
		"16-bit":      as(image.NewNRGBA64(bounds)),
		"palette":     as(image.NewPaletted(bounds, color.Palette{color.Gray{Y: light}, color.Gray{Y: dark}})),
		"RGBA":        assemble(header(2, 2, trueColourAlpha, 0), chunk("IDAT", deflated(slices.Concat(none, d, l, none, l, l)))),
		"interlaced":  assemble(header(2, 2, trueColourAlpha, 1), chunk("IDAT", deflated(slices.Concat(none, d, none, l, none, l, l)))),
	} {
		if got, want := must(Fingerprint(file)).Hash, must(Fingerprint(plain)).Hash; got != want {
			t.Errorf("%s: hash %s, want %s", name, got, want)
		}
		if diff := must(Compare(Input{PNG: plain}, Input{PNG: file}, Rules{}, nil)); diff.Changed {
			t.Errorf("%s: %+v", name, diff)
		}
	}
}

func TestTranslucentColoursAreExact(t *testing.T) {
	faint := color.NRGBA{R: 201, G: 77, B: 13, A: 3}
	bounds := image.Rect(0, 0, 1, 1)
	deep := &image.NRGBA64{Pix: []byte{201, 201, 77, 77, 13, 13, 3, 3}, Stride: 8, Rect: bounds}
	want := must(Fingerprint(encode(t, canvas(1, 1, faint)))).Hash
	for _, m := range []image.Image{deep, image.NewPaletted(bounds, color.Palette{faint})} {
		if got := must(Fingerprint(encode(t, m))).Hash; got != want {
			t.Errorf("%T: hash %s, want %s", m, got, want)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	good := screenshot("card")
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	tall := func(lines []byte) []byte {
		return assemble(header(330, 140, trueColour, 0), chunk("IDAT", deflated(lines)))
	}
	stride := 1 + 330*rgb
	for cause, file := range map[string][]byte{
		"the file is empty":   nil,
		"Git LFS pointer":     []byte("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"),
		"error page":          []byte("\n<!doctype html><title>404</title>"),
		"JPEG":                []byte("\xff\xd8\xff\xe0"),
		"cut short":           good[:len(good)/2],
		"fails its checksum":  flipped,
		"no header":           assemble(),
		"its size is 0x1":     assemble(header(0, 1, trueColour, 0)),
		"unknown filter type": tall(bytes.Repeat([]byte{9}, 140*stride)),
		"unexpected EOF":      tall(make([]byte, 139*stride)),
		"not in zlib format":  assemble(header(1, 1, trueColour, 0), chunk("IDAT", []byte("plain"))),
		"bit depth":           assemble(header(1, 1, 7, 0), chunk("IDAT", deflated(nil))),
	} {
		_, err := Compare(Input{Name: "good.png", PNG: good}, Input{Name: "bad.png", PNG: file}, DefaultRules(), nil)
		if err == nil || !strings.HasPrefix(err.Error(), "bad.png: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("want bad.png and %q, got %v", cause, err)
		}
		if _, err := Fingerprint(file); err == nil {
			t.Errorf("%s: Fingerprint accepts it", cause)
		}
		if _, err := Compare(Input{PNG: file}, Input{PNG: file}, DefaultRules(), nil); err == nil {
			t.Errorf("%s: it is unchanged from itself", cause)
		}
	}
}

func TestHugeHeadersTakeNoMemory(t *testing.T) {
	data := chunk("IDAT", deflated(make([]byte, 100)))
	for _, c := range []struct {
		width, height uint32
		cause         string
	}{
		{1 << 15, 1 << 15, "past the limit"},
		{1<<32 - 1, 1<<32 - 1, "past the limit"},
		{1, MaxHeight + 1, "past the limit"},
		{MaxWidth + 1, 1, "past the limit"},
		{1 << 14, 1 << 14, "too little data"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(assemble(header(c.width, c.height, trueColour, 1), data))
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.cause) || taken > 1<<20 {
			t.Errorf("%+v: took %d bytes, error %v", c, taken, err)
		}
	}
}

// FuzzStream frames its input itself, or checksums would stop nearly all of it.
func FuzzStream(f *testing.F) {
	f.Add(uint8(1), uint8(1), false, []byte{filterSub, 1, 2, 3, 4, 5, 6, filterPaeth, 7, 8, 9, 1, 2, 3})
	f.Add(uint8(0), uint8(1), true, []byte{filterAverage, 1, 2, 3, 0, filterUp, 4, 5, 6, 255})
	f.Fuzz(func(t *testing.T, width, height uint8, alpha bool, lines []byte) {
		colourType := map[bool]byte{false: trueColour, true: trueColourAlpha}[alpha]
		file := assemble(header(uint32(width)+1, uint32(height)+1, colourType, 0), chunk("IDAT", deflated(lines)))
		if _, err := png.Decode(bytes.NewReader(file)); err == nil {
			decodesAsStandard(t, file)
		} else if _, ours := Decode(file); ours == nil && !strings.Contains(err.Error(), "too much pixel data") {
			t.Fatalf("accepted, but image/png says: %v", err)
		}
	})
}
