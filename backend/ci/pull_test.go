package ci

import "testing"

func TestWhoseChangesNeedAReview(t *testing.T) {
	for _, c := range []struct {
		pattern, author string
		want            bool
	}{
		{"*[bot]", "Dependabot[bot]", true}, {"*[bot]", "robot", false}, {"*[bot]", "", false},
		{"*", "", true}, {"DU?ty*", "dusty-1", true}, {`a\`, `a\`, true},
	} {
		if got := requiresReview([]string{c.pattern}, c.author); got != c.want {
			t.Errorf("%q on %q = %v", c.pattern, c.author, got)
		}
	}
}
