package browser

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// The layout of a PNG file: a signature, then chunks with a length, a type, data and a checksum.
const (
	signatureSize = 8
	chunkOverhead = 12
	headerStart   = signatureSize + 8
	headerSize    = 13
	heightOffset  = 4
	formatOffset  = 8
	averageFilter = 3
)

// withoutRowAbove gives, for each PNG filter, the one that does the same with zeros above. The
// average filter has none, so its row is decoded.
var withoutRowAbove = map[byte]byte{0: 0, 1: 1, 2: 0, averageFilter: 0, 4: 1}

// pixelSizes gives the bytes in a pixel for the last five of a header: 8-bit RGB or RGBA, not interlaced.
var pixelSizes = map[[5]byte]int{{8, 2}: 3, {8, 6}: 4}

var errStrips = errors.New("the browser's screenshots of one page do not fit together")

// stitch stacks the browser's PNGs into one. Rows are copied as they are, without being decoded.
func stitch(strips [][]byte) ([]byte, error) {
	if len(strips) == 0 {
		return nil, errStrips
	}
	var header []byte
	var height uint32
	var data bytes.Buffer
	deflate, _ := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	for _, strip := range strips {
		if len(strip) < headerStart+headerSize {
			return nil, errStrips
		}
		own := slices.Clone(strip[headerStart:][:headerSize])
		height += binary.BigEndian.Uint32(own[heightOffset:])
		clear(own[heightOffset:][:4])
		if header != nil && !bytes.Equal(header, own) {
			return nil, errStrips
		}
		header = own
		if err := copyRows(deflate, strip); err != nil {
			return nil, err
		}
	}
	if err := deflate.Close(); err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint32(header[heightOffset:], height)
	out := appendChunk(slices.Clone(strips[0][:signatureSize]), "IHDR", header)
	return appendChunk(appendChunk(out, "IDAT", data.Bytes()), "IEND", nil), nil
}

func copyRows(to io.Writer, png []byte) error {
	header := png[headerStart:]
	pixelSize, ok := pixelSizes[[5]byte(header[formatOffset:])]
	if !ok {
		return errStrips
	}
	var parts []io.Reader
	for rest := png[signatureSize:]; len(rest) >= chunkOverhead; {
		size := int(binary.BigEndian.Uint32(rest))
		if size > len(rest)-chunkOverhead {
			return errStrips
		}
		if string(rest[4:8]) == "IDAT" {
			parts = append(parts, bytes.NewReader(rest[8:][:size]))
		}
		rest = rest[size+chunkOverhead:]
	}
	inflate, err := zlib.NewReader(io.MultiReader(parts...))
	if err != nil {
		return err
	}
	first, err := io.ReadAll(io.LimitReader(inflate, 1+int64(pixelSize)*int64(binary.BigEndian.Uint32(header))))
	if err != nil || len(first) == 0 {
		return errStrips
	}
	detach(first, pixelSize)
	_, err = io.Copy(to, io.MultiReader(bytes.NewReader(first), inflate))
	return err
}

// detach rewrites a strip's first row, filter byte first, so that it does not refer to the row above.
func detach(row []byte, pixelSize int) {
	if row[0] == averageFilter {
		for i := 1 + pixelSize; i < len(row); i++ {
			row[i] += row[i-pixelSize] / 2
		}
	}
	row[0] = withoutRowAbove[row[0]]
}

func appendChunk(png []byte, kind string, data []byte) []byte {
	png = binary.BigEndian.AppendUint32(png, uint32(len(data)))
	start := len(png)
	png = append(append(png, kind...), data...)
	return binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE(png[start:]))
}
