package pixel

import (
	"math"
	"strings"
	"testing"
)

func TestRulesOutOfRange(t *testing.T) {
	card := Input{PNG: screenshot("card")}
	for want, rules := range map[string]Rules{
		"threshold is 1.5": {Threshold: 1.5},
		"threshold is NaN": {Threshold: math.NaN()},
		"tolerance is 256": {Tolerance: new(256)},
		"maxChanged is -1": {MaxChanged: -1},
		"an ignored area":  {Ignore: []Box{{Width: 5}}},
	} {
		if _, err := Compare(card, card, rules, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestLoosened(t *testing.T) {
	for _, c := range []struct {
		old, now Rules
		want     string
	}{
		{DefaultRules(), DefaultRules(), ""},
		{DefaultRules(), Rules{IncludeAntiAliasing: true}, ""},
		{Rules{Threshold: 0.01}, Rules{Threshold: 0.2}, "threshold raised from 0.01 to 0.2"},
		{Rules{Threshold: 0.01}, Rules{Tolerance: new(2)}, ""},
		{Rules{Threshold: 0.01}, Rules{Tolerance: new(3)}, "threshold 0.01 replaced by tolerance 3"},
		{Rules{Tolerance: new(3)}, Rules{Threshold: 0.01}, "tolerance 3 replaced by threshold 0.01"},
		{Rules{Tolerance: new(3)}, Rules{Tolerance: new(4)}, "tolerance raised from 3 to 4"},
		{Rules{IncludeAntiAliasing: true}, Rules{}, "anti-aliasing no longer counts"},
		{Rules{MaxChanged: 2}, Rules{MaxChanged: 0.01}, "maxChanged raised from 2 to 0.01"},
		{Rules{MaxChanged: 0.01}, Rules{MaxChanged: 2}, ""},
		{Rules{Ignore: []Box{{0, 0, 9, 9}}}, Rules{Ignore: []Box{{1, 1, 2, 2}, {8, 8, 2, 2}}}, "2x2 at 8,8 is now ignored"},
	} {
		if got := strings.Join(c.now.Loosened(c.old, 10_000), "; "); got != c.want {
			t.Errorf("%+v to %+v: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}
