package pixel

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// The largest image that is read. A header past these is refused before memory is taken.
const (
	MaxPixels = 1 << 28
	MaxWidth  = 1 << 16
	MaxHeight = 1 << 20
)

// MaxFileBytes bounds a PNG file that another tool wrote.
const MaxFileBytes = 256 << 20

// CheckFileSize refuses such a file before it is read.
func CheckFileSize(size int64) error {
	if size > MaxFileBytes {
		return fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	return nil
}

const (
	signature = "\x89PNG\r\n\x1a\n"
	// chunkFrame is the length, name and checksum around a chunk's data.
	chunkFrame = 12
	headerSize = 13
	// maxInflation is the most that deflate can expand its input.
	maxInflation = 1032

	trueColour      = 2
	trueColourAlpha = 6
)

var errCutShort = errors.New("the PNG is cut short")

// file is a PNG whose chunks are whole and pass their checksums.
type file struct {
	data          []byte
	width, height int
	// step is the size of a pixel if the file can be streamed, else 0.
	step int
	// pixels holds the image data chunks in order.
	pixels [][]byte
	// annotated is set if there are other chunks, such as a colour profile or an animation.
	annotated bool
	decoder   Decoder
}

func parse(data []byte) (*file, error) {
	rest, ok := bytes.CutPrefix(data, []byte(signature))
	if !ok {
		return nil, notPNG(data)
	}
	name, header, rest, err := cutChunk(rest)
	if err != nil {
		return nil, err
	}
	if name != "IHDR" || len(header) != headerSize {
		return nil, damaged(errors.New("it has no header"))
	}
	width, height := int64(binary.BigEndian.Uint32(header)), int64(binary.BigEndian.Uint32(header[4:]))
	if err := CheckSize(width, height); err != nil {
		return nil, err
	}
	f := &file{data: data, width: int(width), height: int(height), step: streamedStep(header)}

	var compressed int64
	for name != "IEND" {
		var body []byte
		if name, body, rest, err = cutChunk(rest); err != nil {
			return nil, err
		}
		switch name {
		case "IDAT":
			f.pixels = append(f.pixels, body)
			compressed += int64(len(body))
		case "tRNS":
			f.step = 0
		case "IEND":
		default:
			f.annotated = true
		}
	}
	if depth := int64(header[8]); compressed*maxInflation*8 < width*height*depth {
		return nil, damaged(fmt.Errorf("it holds too little data for %dx%d pixels", width, height))
	}
	return f, nil
}

// streamedStep picks out what browsers write: 8-bit RGB or RGBA that is not interlaced.
func streamedStep(header []byte) int {
	switch [5]byte(header[8:]) {
	case [5]byte{8, trueColour}:
		return rgb
	case [5]byte{8, trueColourAlpha}:
		return rgba
	}
	return 0
}

// CheckSize refuses an image that is empty or too large.
func CheckSize(width, height int64) error {
	if width == 0 || height == 0 {
		return damaged(fmt.Errorf("its size is %dx%d", width, height))
	}
	if width > MaxWidth || height > MaxHeight || width*height > MaxPixels {
		return fmt.Errorf("%dx%d is past the limit of %d pixels, %d wide and %d tall", width, height, MaxPixels, MaxWidth, MaxHeight)
	}
	return nil
}

func cutChunk(data []byte) (name string, body, rest []byte, err error) {
	if len(data) < chunkFrame || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-chunkFrame) {
		return "", nil, nil, errCutShort
	}
	end := 8 + int(binary.BigEndian.Uint32(data))
	name = string(data[4:8])
	if crc32.ChecksumIEEE(data[4:end]) != binary.BigEndian.Uint32(data[end:]) {
		return "", nil, nil, damaged(fmt.Errorf("its %q chunk fails its checksum", name))
	}
	return name, data[8:end], data[end+4:], nil
}

func damaged(cause error) error {
	return fmt.Errorf("the PNG is damaged: %w", cause)
}

// notPNG names what is most often found in place of a PNG.
func notPNG(data []byte) error {
	starts := func(prefix string) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte(prefix)) }
	switch {
	case len(data) == 0:
		return errors.New("not a PNG: the file is empty")
	case bytes.HasPrefix([]byte(signature), data):
		return errCutShort
	case starts("version https://git-lfs"):
		return errors.New("not a PNG but a Git LFS pointer: run git lfs pull")
	case starts("<"):
		return errors.New("not a PNG but HTML or XML, perhaps an error page")
	case starts("\xff\xd8\xff"):
		return errors.New("not a PNG but a JPEG")
	}
	return errors.New("not a PNG")
}
