package catalog

import (
	"net/url"
	"strings"
)

// ScrubURL makes a URL fit to store by dropping its credentials and the values in its query.
// One that cannot be parsed is dropped whole.
func ScrubURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	u.User = nil
	parameters := strings.Split(u.RawQuery, "&")
	for i, parameter := range parameters {
		if name, _, ok := strings.Cut(parameter, "="); ok {
			parameters[i] = name + "="
		}
	}
	u.RawQuery = strings.Join(parameters, "&")
	return u.String()
}
