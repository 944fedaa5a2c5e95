//go:build !wasm

package pixel

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

func TestCountsEqualPixelmatch(t *testing.T) {
	if _, err := os.Stat("../../node_modules/pixelmatch"); err != nil {
		t.Skip("pixelmatch is not installed: run npm ci")
	}
	type pair struct {
		Base      []byte  `json:"base"`
		Head      []byte  `json:"head"`
		Threshold float64 `json:"threshold"`
		IncludeAA bool    `json:"includeAA"`
	}
	var pairs []pair
	for _, s := range screenshots {
		pairs = append(pairs, pair{screenshot("card"), screenshot(s.name), s.threshold, s.includeAA})
	}
	for seed := range uint64(200) {
		p := newPainter(seed, seed%2 == 0)
		a, b := p.scene(1+p.IntN(70), 1+p.IntN(40))
		threshold := []float64{0, 0.01, 0.1, p.Float64()}[p.IntN(4)]
		pairs = append(pairs, pair{encode(t, a), encode(t, b), threshold, p.IntN(4) == 0})
	}

	node := exec.CommandContext(t.Context(), "node", "testdata/pixelmatch.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(must(json.Marshal(pairs))), os.Stderr
	var want []int
	if err := json.Unmarshal(must(node.Output()), &want); err != nil {
		t.Fatal(err)
	}
	for i, p := range pairs {
		rules := Rules{Threshold: p.Threshold, IncludeAntiAliasing: p.IncludeAA}
		if got := must(Compare(Input{PNG: p.Base}, Input{PNG: p.Head}, rules, nil)).ChangedPixels; got != want[i] {
			t.Errorf("pair %d: %d changed pixels, pixelmatch has %d", i, got, want[i])
		}
	}
}
