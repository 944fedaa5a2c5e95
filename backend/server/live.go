package server

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/account"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/guard"
	"github.com/onionskin/onionskin/backend/hosting"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// An upload's scripts are anyone's, so each build is hosted on an origin of its own. The viewer's
// origin checks the reader, and sends them on with a ticket that opens that one build.

const (
	ticketName  = "onionskin-ticket"
	labelLength = 32
)

// hostedBuild is a build's kept source.
type hostedBuild struct {
	repo  *catalog.Repo
	files map[string]manifest.Blob
}

func labelOf(dir, build string) string {
	return catalog.Digest([]byte(dir + "/" + build))[:labelLength]
}

// liveLabel returns the first label of a hosted build's host name.
func (s *Server) liveLabel(host string) (label string, hosted bool) {
	hostname := func(host string) string { return strings.ToLower((&url.URL{Host: host}).Hostname()) }
	label, domain, _ := strings.Cut(hostname(host), ".")
	_, own, _ := strings.Cut(s.StoriesURL, "://*.")
	return label, len(label) == labelLength && (domain == "localhost" || own != "" && domain == hostname(own))
}

// sign keys a ticket with its token's hash, so revoking the token ends it.
func sign(holder *account.Holder, dir, build string) string {
	if holder == nil {
		return dir + "~" + build + "~~"
	}
	mac := hmac.New(sha256.New, []byte(holder.Hash))
	fmt.Fprintf(mac, "%s/%s", dir, build)
	return fmt.Sprintf("%s~%s~%s~%x", dir, build, holder.ID, mac.Sum(nil))
}

func (s *Server) enterLive(c call) (any, error) {
	dir, build := c.PathValue("dir"), c.PathValue("build")
	if !c.reads(dir) && c.holder == nil && strings.Contains(c.Header.Get("Accept"), "text/html") {
		// The viewer signs a person in, and sends them back.
		c.w.Header().Set("Cache-Control", "no-store")
		http.Redirect(c.w, c.Request, "/?live="+url.QueryEscape(c.URL.RequestURI()), http.StatusSeeOther)
		return nil, nil
	}
	if err := c.require(c.reads(dir)); err != nil {
		return nil, err
	}
	origin := s.StoriesURL
	if own := (&url.URL{Host: c.Host}); origin == "" && guard.IsLoopback(own.Hostname()) {
		// Browsers take every name below localhost for this machine.
		origin = strings.TrimSuffix("http://*.localhost:"+own.Port(), ":")
	} else if origin == "" {
		return nil, refuse(http.StatusNotImplemented, "each hosted build needs an origin of its own: start the server with --stories-url")
	}
	query := c.URL.Query()
	query.Set(ticketName, sign(c.holder, dir, build))
	place := url.URL{Path: "/" + c.PathValue("path"), RawQuery: query.Encode()}
	c.w.Header().Set("Cache-Control", "no-store")
	http.Redirect(c.w, c.Request, strings.Replace(origin, "*", labelOf(dir, build), 1)+place.String(), http.StatusSeeOther)
	return nil, nil
}

// admitted returns the build that a ticket opens on this origin.
func (s *Server) admitted(r *http.Request, ticket, label string) (dir, build string, err error) {
	refused := refuse(http.StatusUnauthorized, "open this build by its link in the viewer, once you have signed in there")
	parts := strings.Split(ticket, "~")
	if len(parts) != 4 || labelOf(parts[0], parts[1]) != label || !manifest.ValidID(parts[1]) {
		return "", "", refused
	}
	dir, build = parts[0], parts[1]
	var holder *account.Holder
	if parts[2] != "" {
		if holder, err = s.accounts.ByID(r.Context(), parts[2]); err != nil {
			return "", "", err
		}
	}
	rights, err := s.rightsFor(r.Context(), holder)
	if err == nil && (!rights.reads(dir) || !hmac.Equal([]byte(ticket), []byte(sign(holder, dir, build)))) {
		err = refused
	}
	return dir, build, err
}

func (s *Server) serveLive(w http.ResponseWriter, r *http.Request, label string) error {
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'self'")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	// Otherwise two builds could both set document.domain, and read each other.
	w.Header().Set("Origin-Agent-Cluster", "?1")
	w.Header().Set("Referrer-Policy", "same-origin")
	if query := r.URL.Query(); query.Has(ticketName) {
		ticket := query.Get(ticketName)
		if _, _, err := s.admitted(r, ticket, label); err != nil {
			return err
		}
		http.SetCookie(w, &http.Cookie{Name: ticketName, Value: ticket, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.StoriesURL, "https:")})
		query.Del(ticketName)
		w.Header().Set("Cache-Control", "no-store")
		http.Redirect(w, r, (&url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}).String(), http.StatusSeeOther)
		return nil
	}
	ticket := ""
	if cookie, err := r.Cookie(ticketName); err == nil {
		ticket = cookie.Value
	}
	dir, id, err := s.admitted(r, ticket, label)
	if err != nil {
		return err
	}
	return s.serveFile(w, r, dir, id)
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, dir, id string) error {
	ctx := r.Context()
	site, err := s.listings.get(dir+"/"+id, func() (site hostedBuild, err error) {
		text, _, err := store.Read(ctx, s.catalog.Store(), manifest.BuildKey(dir, id), manifest.MaxDocumentBytes)
		if err != nil {
			return site, err
		}
		// A client can write any manifest, so one that names another repo is not believed.
		build, err := manifest.DecodeBuild(text)
		if err != nil || build.Files == "" || manifest.RepoDir(build.Repo) != dir {
			return site, fs.ErrNotExist
		}
		site.repo = s.catalog.Repo(build.Repo)
		site.files, err = site.repo.Files(ctx, build.Files)
		return site, err
	})
	if err != nil {
		return err
	}
	name := strings.TrimPrefix(path.Clean(r.URL.Path), "/")
	if site.files[name] == "" {
		name = path.Join(name, "index.html")
	}
	if site.files[name] == "" || strings.HasPrefix(path.Base(name), ".") {
		return fs.ErrNotExist
	}
	release, err := s.hold(ctx)
	if err != nil {
		return err
	}
	data, err := site.repo.ReadBlob(ctx, site.files[name])
	if release(); err != nil {
		return err
	}
	w.Header().Set("Content-Type", hosting.ContentType(name))
	w.Header().Set("Cache-Control", "private, max-age=3600")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	return nil
}
