package guard

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// rule names hosts, by a name or by a range, on one port or, if that is 0, on all.
type rule struct {
	name   string
	prefix netip.Prefix
	port   uint16
}

func (r rule) covers(name string, to netip.AddrPort) bool {
	return (r.port == 0 || r.port == to.Port()) && (r.name != "" && r.name == name || r.prefix.Contains(plain(to.Addr())))
}

func parseAllowed(entry string) (rule, error) {
	if strings.Contains(entry, "://") {
		return rule{}, errors.New("it is a URL")
	}
	host := entry
	if strings.HasPrefix(entry, "[") && strings.HasSuffix(entry, "]") {
		host = entry[1 : len(entry)-1]
	} else if name, port, err := net.SplitHostPort(entry); err == nil {
		return parseHostPort(name, port)
	} else if colon := strings.LastIndex(entry, ":"); strings.Contains(entry[:colon+1], "/") {
		return parseHostPort(entry[:colon], entry[colon+1:])
	}
	return parseHost(host)
}

func parseOwn(entry string) (rule, error) {
	if strings.Contains(entry, "://") {
		address, err := url.Parse(entry)
		if err != nil {
			return rule{}, errors.Unwrap(err)
		}
		return parseHostPort(address.Hostname(), portOf(address))
	}
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		return rule{}, errors.New("it is neither host:port nor a URL")
	}
	return parseHostPort(cmp.Or(host, "0.0.0.0"), port)
}

func parseHostPort(host, port string) (rule, error) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return rule{}, errors.New("its port is not a number from 1 to 65535")
	}
	r, err := parseHost(host)
	r.port = uint16(number)
	return r, err
}

func parseHost(host string) (rule, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		address = plain(address)
		return rule{prefix: netip.PrefixFrom(address, address.BitLen())}, nil
	}
	if strings.Contains(host, "/") {
		prefix, err := netip.ParsePrefix(host)
		if err != nil || prefix.Addr().Is4In6() {
			return rule{}, errors.New("it is not a range such as 10.0.0.0/8 or fd00::/8")
		}
		return rule{prefix: prefix}, nil
	}
	name := canonical(host)
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return rule{}, errors.New("it is not a host name or an IP address")
		}
	}
	if strings.Trim(labels[len(labels)-1], "0123456789") == "" {
		return rule{}, errors.New("it is not a valid IP address")
	}
	return rule{name: name}, nil
}

// canonical spells a host name as a browser does, without a final dot.
func canonical(host string) string {
	name, _ := idna.ToASCII(strings.ToLower(host))
	return strings.TrimSuffix(name, ".")
}

func portOf(address *url.URL) string {
	return cmp.Or(address.Port(), map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[address.Scheme])
}
