package browser

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// rawStrip wraps filtered rows, in two data chunks. Any bytes are valid under any filter.
func rawStrip(width, height int, colourType byte, rows []byte) []byte {
	var data bytes.Buffer
	deflate := zlib.NewWriter(&data)
	_, _ = deflate.Write(rows)
	_ = deflate.Close()
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, 8, colourType, 0, 0, 0))
	return appendChunk(appendChunk(appendChunk(file, "IDAT", data.Next(5)), "IDAT", data.Bytes()), "IEND", nil)
}

func decodedRows(t *rapid.T, file []byte) []byte {
	m, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	out := image.NewNRGBA(m.Bounds())
	draw.Draw(out, out.Rect, m, image.Point{}, draw.Src)
	return out.Pix
}

func TestStitchEqualsTheDecodedStripsStacked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, colourType := rapid.IntRange(1, 5).Draw(t, "width"), rapid.SampledFrom([]byte{2, 6}).Draw(t, "colour type")
		size := width * map[byte]int{2: 3, 6: 4}[colourType]
		var strips [][]byte
		var want []byte
		for _, height := range rapid.SliceOfN(rapid.IntRange(1, 3), 2, 4).Draw(t, "heights") {
			var rows []byte
			for range height {
				rows = append(append(rows, rapid.ByteMax(4).Draw(t, "filter")), rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "row")...)
			}
			strip := rawStrip(width, height, colourType, rows)
			strips, want = append(strips, strip), append(want, decodedRows(t, strip)...)
		}
		whole, err := stitch(strips)
		if err != nil || !slices.Equal(decodedRows(t, whole), want) {
			t.Fatalf("the pixels differ: %v", err)
		}
	})
}

func TestStitchRefusesStripsThatDoNotFit(t *testing.T) {
	good, palette := rawStrip(1, 1, 2, make([]byte, 4)), rawStrip(1, 1, 3, make([]byte, 2))
	for name, strips := range map[string][][]byte{
		"none": nil, "empty": {good, nil}, "cut off": {good, good[:len(good)-20]},
		"wider": {good, rawStrip(2, 1, 2, make([]byte, 7))}, "palettes": {palette, palette},
	} {
		if _, err := stitch(strips); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
