package guard

import (
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Nothing in this file dials or resolves.

func TestClassify(t *testing.T) {
	for kind, addresses := range map[string]string{
		"":          "1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2606:4700::1 64:ff9b::101:101 2002:101:101::",
		loopback:    "127.0.0.1 127.255.255.255 ::1 ::1%lo ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::5",
		unspecified: "0.0.0.0 :: ::ffff:0.0.0.0",
		private:     "10.0.0.0 172.31.255.255 192.168.1.1 100.64.0.0 100.127.255.255 fc00:: fdff::1",
		linkLocal:   "169.254.0.1 fe80::1 fe80::1%eth0 febf::1",
		multicast:   "224.0.0.1 239.255.255.255 ff02::1",
		reserved:    "0.0.0.1 192.0.0.1 192.0.2.1 198.19.0.1 203.0.113.1 240.0.0.1 255.255.255.255 ::7f00:1 ::ffff:0:7f00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 3fff::1 fec0::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := classify(netip.MustParseAddr(address)); got != kind {
				t.Errorf("%s is %q, want %q", address, got, kind)
			}
		}
	}
}

// drawIPv4 favours the neighbourhood of the special ranges.
func drawIPv4(t *rapid.T) [4]byte {
	first := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{0, 10, 100, 127, 169, 172, 192, 224})).Draw(t, "first")
	second := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{15, 16, 31, 32, 168, 254})).Draw(t, "second")
	return [4]byte{first, second, rapid.Byte().Draw(t, "third"), rapid.Byte().Draw(t, "fourth")}
}

func spellings(b [4]byte) []netip.Addr {
	mapped := netip.AddrFrom16(netip.AddrFrom4(b).As16())
	return []netip.Addr{
		netip.AddrFrom4(b), mapped, mapped.WithZone("eth0"),
		netip.AddrFrom16([16]byte{0, 0x64, 0xff, 0x9b, 12: b[0], b[1], b[2], b[3]}),
		netip.AddrFrom16([16]byte{0x20, 0x02, b[0], b[1], b[2], b[3], 15: 1}),
	}
}

func TestEverySpellingOfAnAddressHasItsClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := spellings(drawIPv4(t))
		for _, address := range all {
			if classify(address) != classify(all[0]) {
				t.Fatalf("%v is %q, but %v is %q", address, classify(address), all[0], classify(all[0]))
			}
		}
	})
}

func TestNothingIsPublicThatTheStandardLibraryCallsLocal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		six := [16]byte(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "six"))
		six[0] = rapid.SampledFrom([]byte{six[0], 0, 0x20, 0xfc, 0xfd, 0xfe, 0xff}).Draw(t, "head")
		for _, address := range []netip.Addr{netip.AddrFrom4(drawIPv4(t)), netip.AddrFrom16(six)} {
			if classify(address) == "" && (!address.IsGlobalUnicast() || address.IsPrivate()) {
				t.Fatalf("%v is taken for public", address)
			}
		}
	})
}

func TestNoAllowanceOpensTheServersOwnAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := spellings(drawIPv4(t))
		g, err := New([]string{"0.0.0.0/0", "::/0", "name.test"}, []string{netip.AddrPortFrom(all[0], 8080).String()})
		if err != nil {
			t.Fatal(err)
		}
		for _, address := range all {
			own, other := netip.AddrPortFrom(address, 8080), netip.AddrPortFrom(address, 8081)
			if judge("name.test", own, g.allow, g.own, nil) != ownServer || judge("", other, g.allow, g.own, nil) != "" {
				t.Fatalf("%v is open, or %v is not", own, other)
			}
		}
	})
}

func TestJudge(t *testing.T) {
	machine := []netip.Addr{netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("9.0.0.2")}
	for _, c := range []struct {
		allow, own, name, to string
		want                 Refusal
	}{
		{to: "9.0.0.1:443"},
		{to: "9.0.0.2:443", want: ownMachine},
		{to: "[64:ff9b::900:2]:443", want: ownMachine},
		{allow: "9.0.0.2", to: "9.0.0.2:443"},
		{name: "rebound.test", to: "10.0.0.1:80", want: private},
		{allow: "Assets.Test.", name: "assets.test", to: "10.0.0.1:80"},
		{allow: "bücher.test", name: "xn--bcher-kva.test", to: "10.0.0.1:80"},
		{allow: "assets.test", name: "a.assets.test", to: "10.0.0.1:80", want: private},
		{allow: "my_cdn:81", name: "my_cdn", to: "10.0.0.1:80", want: private},
		{allow: "10.0.0.0/8:80", to: "[::ffff:10.1.1.1]:80"},
		{allow: "10.0.0.0/8:80", to: "10.1.1.1:81", want: private},
		{allow: "fd00::/8", to: "[fd00::1]:80"},
		{allow: "fd00::/8:80", to: "[fd00::1]:80"},
		{allow: "[fd00::/8]:81", to: "[fd00::1]:80", want: private},
		{allow: "[fd00::1]", to: "[fd00::1]:80"},
		{allow: "fd00::1", to: "[fd00::2]:80", want: private},
		{allow: "10.0.0.0/8", own: ":8080", to: "10.0.0.2:8080", want: ownServer},
		{allow: "10.0.0.0/8", own: ":8080", to: "10.0.0.3:8080"},
		{allow: "::1", own: "0.0.0.0:8080", to: "[::1]:8080", want: ownServer},
		{allow: "127.0.0.0/8", own: "[::]:8080", to: "127.0.0.9:8080", want: ownServer},
		{allow: "0.0.0.0/0", own: "127.0.0.1:8080", to: "0.0.0.0:8080", want: ownServer},
		{allow: "shots.test", own: "https://Shots.test/path", name: "shots.test", to: "9.0.0.1:443", want: ownServer},
		{own: "https://shots.test", name: "other.test", to: "9.0.0.1:443"},
	} {
		g, err := New(strings.Fields(c.allow), []string{c.own})
		if err != nil {
			t.Fatal(err)
		}
		if got := judge(c.name, netip.MustParseAddrPort(c.to), g.allow, g.own, machine); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestABadEntryIsExplained(t *testing.T) {
	for entry, want := range map[string]string{
		"": "not a host name", "*.test": "not a host name", "a b": "not a host name", "a,b": "not a host name", ":80": "not a host name",
		"http://a.test": "is a URL", "a.test:0": "its port", "a.test:http": "its port", "a.test:": "its port", "a.test:65536": "its port",
		"10.0.0.256": "not a valid IP", "10.1": "not a valid IP", "10.0.0.0/33": "not a range", "a.test/path": "not a range",
	} {
		if _, err := New([]string{entry}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", entry, err, want)
		}
	}
	for _, entry := range []string{"8080", "127.0.0.1:0", "ftp://a.test", "http://"} {
		if _, err := New(nil, []string{entry}); err == nil {
			t.Errorf("%q was taken as the server's address", entry)
		}
	}
}
