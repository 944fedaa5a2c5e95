package guard

import (
	"net/netip"
	"strings"
	"testing"
)

// An entry opens no more than it spells: one name, one address or a range, on the port that it gives.
func FuzzAllowed(f *testing.F) {
	for _, seed := range []string{"Fonts.Test.", "bücher.test:443", "192.0.2.0/24:80", "[2001:db8::1]", "[2001:db8::/32]:1", "::ffff:192.0.2.1", "0x7f.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		r, err := parseAllowed(entry)
		if err != nil {
			return
		}
		if (r.name != "") == r.prefix.IsValid() || r.prefix.IsValid() && !r.prefix.IsSingleIP() && !strings.Contains(entry, "/") {
			t.Fatalf("%q is the rule %+v", entry, r)
		}
		if _, err := netip.ParseAddr(r.name); err == nil || r.name != canonical(r.name) {
			t.Fatalf("%q is the name %q, which no request has", entry, r.name)
		}
		if r.port != 0 && r.covers(r.name, netip.AddrPortFrom(r.prefix.Addr(), r.port+1)) {
			t.Fatalf("%q opens another port", entry)
		}
	})
}
