package browser

import (
	"bufio"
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
)

// withoutRowAbove gives, for each PNG filter, the one that does the same with zeros above.
var withoutRowAbove = map[byte]byte{0: 0, 1: 1, 2: 0, 4: 1}

var errStrips = errors.New("the browser's screenshots of one page do not fit together")

// stitch stacks the browser's PNGs into one. Rows are copied as they are, without being decoded.
func stitch(strips [][]byte) ([]byte, error) {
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
	rows := bufio.NewReader(inflate)
	filter, err := rows.ReadByte()
	filter, ok := withoutRowAbove[filter]
	if err != nil || !ok {
		return errStrips
	}
	_, err = io.Copy(to, io.MultiReader(bytes.NewReader([]byte{filter}), rows))
	return err
}

func appendChunk(png []byte, kind string, data []byte) []byte {
	png = binary.BigEndian.AppendUint32(png, uint32(len(data)))
	start := len(png)
	png = append(append(png, kind...), data...)
	return binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE(png[start:]))
}
