package guard

import (
	"net/netip"
	"strings"
	"sync"
)

const (
	loopback    = "a loopback address"
	unspecified = "an unspecified address"
	private     = "a private address"
	linkLocal   = "a link-local address"
	multicast   = "a multicast address"
	reserved    = "a reserved address"
)

type span struct {
	prefix netip.Prefix
	kind   string
}

// The first span that holds an address names it. They follow IANA's special-purpose registries.
var spans = sync.OnceValue(func() (all []span) {
	add := func(kind string, prefixes ...string) {
		for _, prefix := range prefixes {
			all = append(all, span{netip.MustParsePrefix(prefix), kind})
		}
	}
	add(unspecified, "0.0.0.0/32", "::/128")
	add(loopback, "127.0.0.0/8", "::1/128")
	add(private, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
	add(linkLocal, "169.254.0.0/16", "fe80::/10")
	add(multicast, "224.0.0.0/4", "ff00::/8")
	add(reserved, "0.0.0.0/8", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4")
	// Azure serves each machine its own configuration at this otherwise public address.
	add(reserved, "168.63.129.16/32")
	// Only 2000::/3 is in use for global unicast.
	add(reserved, "::/3", "4000::/2", "8000::/1", "2001::/23", "2001:db8::/32", "3fff::/20")
	return all
})

// classify says what keeps an address from being public, or "" if it is.
func classify(address netip.Addr) string {
	if !address.IsValid() {
		return reserved
	}
	address = destination(address)
	for _, s := range spans() {
		if s.prefix.Contains(address) {
			return s.kind
		}
	}
	return ""
}

// plain drops the zone and the IPv4-mapped spelling, either of which would fail every comparison.
func plain(address netip.Addr) netip.Addr { return address.WithZone("").Unmap() }

// destination is the IPv4 address that a NAT64 or 6to4 address stands for, or the address itself.
func destination(address netip.Addr) netip.Addr {
	const nat64, sixToFour = "\x00\x64\xff\x9b\x00\x00\x00\x00\x00\x00\x00\x00", "\x20\x02"
	switch b := address.As16(); {
	case string(b[:12]) == nat64:
		return netip.AddrFrom4([4]byte(b[12:]))
	case string(b[:2]) == sixToFour:
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return plain(address)
}

// IsLoopback reports whether a host, without its port, is this machine by name or by address.
func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
