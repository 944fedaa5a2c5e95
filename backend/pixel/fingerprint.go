package pixel

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/zeebo/xxh3"
)

const rowHashSize = 8

// Print identifies an image by its pixels. Hash and Rows are stored, so their definitions in
// docs/diff.md never change.
type Print struct {
	Width, Height int
	// Hash is the pixel hash. It is blind to encoding and to colour under zero alpha.
	Hash string
	// Rows holds a hash of each row, which spares Compare the rows that did not change.
	Rows []byte
}

// Fingerprint decodes a PNG and hashes its pixels.
func Fingerprint(png []byte) (Print, error) {
	f, err := parse(png)
	if err != nil {
		return Print{}, err
	}
	const sizeBytes = 8
	hashed := make([]byte, 0, sizeBytes+f.height*rowHashSize)
	hashed = binary.BigEndian.AppendUint32(hashed, uint32(f.width))
	hashed = binary.BigEndian.AppendUint32(hashed, uint32(f.height))
	err = f.eachRow(func(r row) { hashed = appendRowHash(hashed, r) })
	if err != nil {
		return Print{}, err
	}
	sum := xxh3.Hash128(hashed).Bytes()
	return Print{Width: f.width, Height: f.height, Hash: hex.EncodeToString(sum[:]), Rows: hashed[sizeBytes:]}, nil
}

func appendRowHash(hashes []byte, r row) []byte {
	return binary.BigEndian.AppendUint64(hashes, xxh3.Hash(r.pix))
}

func rowHash(hashes []byte, y int) uint64 {
	return binary.BigEndian.Uint64(hashes[y*rowHashSize:])
}
