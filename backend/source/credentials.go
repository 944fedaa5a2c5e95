package source

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// setCredentials checks the headers and cookies. Its errors never repeat a value.
func (s *Source) setCredentials() error {
	s.Header, s.Cookies = http.Header{}, map[string]string{}
	var errs []error
	expand := func(value string) string {
		return regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(value, func(reference string) string {
			name := reference[2 : len(reference)-1]
			if os.Getenv(name) == "" {
				errs = append(errs, fmt.Errorf("a header or cookie needs the variable %s, which is not set", name))
			}
			return os.Getenv(name)
		})
	}
	for name, value := range s.options.Cookies {
		value = strings.TrimSpace(expand(value))
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || strings.Contains(value, ";") {
			errs = append(errs, fmt.Errorf("the cookie %q has a character that HTTP does not allow: give each cookie by itself", name))
		}
		s.Cookies[name] = value
	}
	for name, value := range s.options.Headers {
		value = strings.TrimSpace(expand(value))
		cookies, err := http.ParseCookie(value)
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			errs = append(errs, fmt.Errorf("the header %q has a character that HTTP does not allow", name))
		case !strings.EqualFold(name, "Cookie"):
			s.Header.Set(name, value)
		case err != nil:
			errs = append(errs, errors.New("the Cookie header must be like name=value; other=value"))
		default:
			// The browser writes this header itself, from its jar.
			for _, cookie := range cookies {
				s.Cookies[cookie.Name] = cookie.Value
			}
		}
	}
	return errors.Join(errs...)
}

// OriginOf spells a URL's origin as a browser does.
func OriginOf(address *url.URL) string {
	scheme, host := strings.ToLower(address.Scheme), strings.ToLower(address.Host)
	return scheme + "://" + strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[scheme])
}

// setOrigin makes a URL's origin the source's. A user and password in it become a header.
func (s *Source) setOrigin(address *url.URL) {
	s.Origin = OriginOf(address)
	if address.User != nil {
		password, _ := address.User.Password()
		(&http.Request{Header: s.Header}).SetBasicAuth(address.User.Username(), password)
		address.User = nil
	}
}

// RoundTrip adds the credentials to each request for the source's origin. Adding them here, and
// not to the first request, keeps them from following a redirect.
func (s *Source) RoundTrip(request *http.Request) (*http.Response, error) {
	if OriginOf(request.URL) == s.Origin {
		request = request.Clone(request.Context())
		for name, values := range s.Header {
			request.Header[name] = values
		}
		// AddCookie would drop the quotes from a value, which a browser sends as it is.
		var pairs []string
		for name, value := range s.Cookies {
			pairs = append(pairs, name+"="+value)
		}
		if len(pairs) > 0 {
			request.Header.Set("Cookie", strings.Join(pairs, "; "))
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}
