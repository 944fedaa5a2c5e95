package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/onionskin/onionskin/backend/api"
)

// The cookie is the token itself, so revoking that signs its browsers out.
const sessionCookie = "onionskin-token"

func secretOf(r *http.Request) string {
	if secret, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return secret
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

func (s *Server) session(c call) (any, error) {
	if c.holder == nil {
		// A token that was sent and is not in force must not pass for a visit to the public projects.
		return api.Session{}, c.require(len(c.repos) > 0 && c.Header.Get("Authorization") == "")
	}
	return api.Session{Name: c.holder.Name, Admin: c.isAdmin(), Project: c.holder.Project}, nil
}

func (s *Server) setCookie(c call, secret string, maxAge int) {
	http.SetCookie(c.w, &http.Cookie{
		Name: sessionCookie, Value: secret, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.urlOf(c.Request), "https:"),
	})
}

func (s *Server) admit(c *call, secret string) (err error) {
	const month = 30 * 24 * 60 * 60
	secret = strings.TrimSpace(secret)
	if c.rights, err = s.rightsOf(c.Context(), secret); err != nil {
		return err
	}
	if c.holder == nil {
		return refuse(http.StatusUnauthorized, "that token is not known, or has been revoked")
	}
	s.setCookie(*c, secret, month)
	return nil
}

func (s *Server) signIn(c call) (any, error) {
	var given api.Token
	if err := c.decode(&given); err != nil {
		return nil, err
	}
	if err := s.admit(&c, given.Secret); err != nil {
		return nil, err
	}
	return s.session(c)
}

func (s *Server) signInByLink(c call) (any, error) {
	c.w.Header().Set("Cache-Control", "no-store")
	page := "/"
	if err := s.admit(&c, c.URL.Query().Get("token")); errors.As(err, new(refusal)) {
		page = "/#refused"
	} else if err != nil {
		return nil, err
	}
	http.Redirect(c.w, c.Request, page, http.StatusSeeOther)
	return nil, nil
}

func (s *Server) signOut(c call) (any, error) {
	s.setCookie(c, "", -1)
	return api.Session{}, nil
}

// urlOf is the server's address, as far as a request shows it.
func (s *Server) urlOf(r *http.Request) string {
	switch {
	case s.URL != "":
		return s.URL
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
