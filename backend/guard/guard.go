// Package guard keeps the pages of an untrusted source to public addresses, and to those that an
// operator allows.
package guard

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	dialTimeout   = 30 * time.Second
	lookupTimeout = 5 * time.Second
	// lookupLife is how long the addresses of the server's own names are taken as known.
	lookupLife = 30 * time.Second

	ownServer  = "the server's own address"
	ownMachine = "an address of the server's machine"
)

// Guard decides which addresses may be dialled. It is safe for concurrent use, and holds nothing
// that needs closing.
type Guard struct {
	allow, own []rule

	mu sync.Mutex
	// resolved has the addresses of the names in own, as last looked up.
	resolved map[string]lookup
}

type lookup struct {
	addresses []netip.Addr
	at        time.Time
}

// Refusal is the error of a connection that the guard did not let begin. Its text is the reason.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// New returns a guard. An entry of allow is a host name, an IP address or a CIDR range, with or
// without a port. own holds the server's addresses, as host:port or as URLs; they are refused even
// where allow covers them. An empty one is ignored. New looks up no name.
func New(allow, own []string) (*Guard, error) {
	g := &Guard{resolved: map[string]lookup{}}
	for _, entry := range allow {
		r, err := parseAllowed(strings.TrimSpace(entry))
		if err != nil {
			return nil, fmt.Errorf("cannot allow %q: %w. Write it like assets.internal, 10.0.0.5:8080, 10.0.0.0/8 or [fd00::5]:443", entry, err)
		}
		g.allow = append(g.allow, r)
	}
	for _, entry := range own {
		if entry == "" {
			continue
		}
		r, err := parseOwn(entry)
		if err != nil {
			return nil, fmt.Errorf("cannot guard the server's address %q: %w", entry, err)
		}
		g.own = append(g.own, r)
	}
	return g, nil
}

// judge says why a connection to an address, which a page called name, is refused, or "" if it is
// not. own is the server's addresses with their names resolved, and machine those of its interfaces.
func judge(name string, to netip.AddrPort, allow, own []rule, machine []netip.Addr) Refusal {
	isLocal := func(address netip.Addr) bool {
		kind := classify(address)
		return kind == loopback || kind == unspecified || slices.Contains(machine, plain(address)) || slices.Contains(machine, destination(address))
	}
	final := netip.AddrPortFrom(destination(to.Addr()), to.Port())
	for _, r := range own {
		// A listener on this machine can answer at more addresses than the one it was given.
		if r.covers(name, to) || r.covers(name, final) || r.port == to.Port() && isLocal(r.prefix.Addr()) && isLocal(to.Addr()) {
			return ownServer
		}
	}
	if slices.ContainsFunc(allow, func(r rule) bool { return r.covers(name, to) }) {
		return ""
	}
	kind := classify(to.Addr())
	if kind == "" && isLocal(to.Addr()) {
		return ownMachine
	}
	return Refusal(kind)
}

// dial judges each address just before its socket connects, so no later answer from DNS can differ
// from the one that was judged.
func (g *Guard) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	own := g.ownOn(port)
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return Refusal(unspecified)
		}
		machine, err := machineAddresses()
		if err != nil {
			return Refusal("the server cannot list its own addresses")
		}
		if refusal := judge(canonical(host), to, g.allow, own, machine); refusal != "" {
			return refusal
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, hostPort)
}

// ownOn returns the server's addresses on a port, with a rule for each address of their names.
func (g *Guard) ownOn(port string) (own []rule) {
	number, _ := strconv.Atoi(port)
	for _, r := range g.own {
		if int(r.port) != number {
			continue
		}
		own = append(own, r)
		if r.name != "" {
			for _, address := range g.resolve(r.name) {
				address = plain(address)
				own = append(own, rule{prefix: netip.PrefixFrom(address, address.BitLen()), port: r.port})
			}
		}
	}
	return own
}

// resolve keeps the last answer when a lookup fails: a public name need not resolve from inside.
// The result is shared, so no one page's request may cancel it.
func (g *Guard) resolve(name string) []netip.Addr {
	g.mu.Lock()
	defer g.mu.Unlock()
	known := g.resolved[name]
	if time.Since(known.at) > lookupLife {
		ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
		defer cancel()
		if addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", name); err == nil {
			known.addresses = addresses
		}
		known.at = time.Now()
		g.resolved[name] = known
	}
	return known.addresses
}

func machineAddresses() (addresses []netip.Addr, err error) {
	all, err := net.InterfaceAddrs()
	for _, one := range all {
		if network, ok := one.(*net.IPNet); ok {
			address, _ := netip.AddrFromSlice(network.IP)
			addresses = append(addresses, plain(address))
		}
	}
	return addresses, err
}
