package pixel

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var benchDir = flag.String("screenshots", "testdata", "a folder with card.png and the edits of it to time")

func eachEdit(b *testing.B, run func(b *testing.B, base, head []byte)) {
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(*benchDir, name+".png"))) }
	for _, name := range []string{"padded", "recoloured", "shifted"} {
		b.Run(name, func(b *testing.B) { run(b, read("card"), read(name)) })
	}
}

func BenchmarkFingerprint(b *testing.B) {
	eachEdit(b, func(b *testing.B, _, head []byte) {
		for b.Loop() {
			must(Fingerprint(head))
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	eachEdit(b, func(b *testing.B, base, head []byte) {
		for b.Loop() {
			must(Compare(Input{PNG: base}, Input{PNG: head}, DefaultRules(), nil))
		}
	})
}

func BenchmarkCompareWithRowHashes(b *testing.B) {
	eachEdit(b, func(b *testing.B, base, head []byte) {
		x, y := Input{PNG: base, Rows: must(Fingerprint(base)).Rows}, Input{PNG: head, Rows: must(Fingerprint(head)).Rows}
		for b.Loop() {
			must(Compare(x, y, DefaultRules(), nil))
		}
	})
}

func BenchmarkCompareImages(b *testing.B) {
	eachEdit(b, func(b *testing.B, base, head []byte) {
		x, y := must(Decode(base)), must(Decode(head))
		for b.Loop() {
			must(CompareImages(x, y, DefaultRules(), nil))
		}
	})
}
