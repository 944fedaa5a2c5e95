package pixel

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"slices"
	"testing"
)

// withChecksums rewrites the checksum of each whole chunk, or nearly every mutation would stop there.
func withChecksums(data []byte) []byte {
	data = slices.Clone(data)
	for at := len(signature); at+chunkFrame <= len(data); {
		size := int64(binary.BigEndian.Uint32(data[at:]))
		if size > int64(len(data)-at-chunkFrame) {
			break
		}
		at += copy(data[at:], chunk(string(data[at+4:at+8]), data[at+8:][:size]))
	}
	return data
}

// FuzzFile mutates whole files: their chunks, headers and compressed data.
func FuzzFile(f *testing.F) {
	translucent, opaque := newPainter(1, true), newPainter(2, false)
	for _, p := range []painter{translucent, opaque} {
		m, _ := p.scene(9, 7)
		f.Add(encode(f, m))
	}
	f.Add(encode(f, image.NewGray(image.Rect(0, 0, 3, 2))))
	f.Add(assemble(header(1, 1, trueColour, 1), chunk("tRNS", make([]byte, 6)), chunk("IDAT", deflated([]byte{filterNone, 1, 2, 3}))))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := withChecksums(data)
		m, err := Decode(file)
		if _, hashErr := Fingerprint(file); (err == nil) != (hashErr == nil) {
			t.Fatalf("Decode says %v, and Fingerprint %v", err, hashErr)
		}
		// Unlike ours, the standard decoder takes all the memory that a header asks for.
		size, sizeErr := png.DecodeConfig(bytes.NewReader(file))
		if sizeErr != nil || size.Width > 1<<10 || size.Height > 1<<10 {
			return
		}
		standard, standardErr := png.Decode(bytes.NewReader(file))
		switch _, deep := standard.(*image.NRGBA64); {
		case standardErr != nil:
		case err != nil:
			t.Fatalf("image/png reads it, but Decode says: %v", err)
		case m.Width != size.Width || m.Height != size.Height:
			t.Fatalf("the size is %dx%d, want %dx%d", m.Width, m.Height, size.Width, size.Height)
		case !deep:
			// The standard conversion of translucent 16-bit colours rounds them.
			decodesAsStandard(t, file)
		}
	})
}
