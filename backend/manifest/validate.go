package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Validate checks the invariants of a build. A valid one names no object outside its repo.
func (b *Build) Validate() error {
	if err := cmp.Or(CheckFormat(b.Format), b.BuildInfo.Validate(), checkBlobs(b.Files), CheckShots(len(b.Shots))); err != nil {
		return err
	}
	for i := range b.Shots {
		shot := &b.Shots[i]
		if err := shot.validate(); err != nil {
			return fmt.Errorf("shot %q: %w", shot.Key, err)
		}
		if i == 0 {
			continue
		}
		switch cmp.Compare(b.Shots[i-1].Key, shot.Key) {
		case 0:
			return fmt.Errorf("two shots have the key %q", shot.Key)
		case 1:
			return fmt.Errorf("shot %q is out of order", shot.Key)
		}
	}
	return nil
}

func (s *Shot) validate() error {
	switch {
	case s.Key == "":
		return errors.New("no key")
	case !utf8.ValidString(s.Key):
		// JSON would replace the stray bytes, and two keys could become one.
		return errors.New("the name is not valid UTF-8: rename it")
	case !s.HasImage() && s.Status != Skipped && s.Status != Failed:
		return fmt.Errorf("unknown status %q", s.Status)
	case s.HasImage() && (s.Image == "" || s.PixelHash == ""):
		return fmt.Errorf("%s, but without an image or a pixel hash", s.Status)
	case s.Width < 0 || s.Height < 0:
		return fmt.Errorf("negative size %dx%d", s.Width, s.Height)
	case s.From != "" && !ValidID(s.From):
		return checkIDs(s.From)
	}
	return checkBlobs(s.Blobs()...)
}

// Validate checks the names in a build's summary.
func (b *BuildInfo) Validate() error {
	var from []string
	if b.Derived != nil {
		from = b.Derived.From
	}
	return cmp.Or(checkIDs(b.ID), checkRepo(b.Repo), checkIDs(from...))
}

// Validate checks the invariants of a result.
func (r *Result) Validate() error { return cmp.Or(CheckFormat(r.Format), r.ResultInfo.Validate()) }

// Validate checks the names in a result's summary.
func (r *ResultInfo) Validate() error {
	return cmp.Or(checkIDs(r.ID, r.Base, r.Head), checkRepo(r.Repo))
}

// Validate checks the invariants of an approval.
func (a *Approval) Validate() error {
	if err := cmp.Or(CheckFormat(a.Format), checkIDs(a.ID), checkRepo(a.Repo)); err != nil {
		return err
	}
	switch {
	case a.Verdict != Accepted && a.Verdict != Rejected && a.Verdict != Undone:
		return fmt.Errorf("unknown verdict %q", a.Verdict)
	case a.Scope == "":
		return errors.New("the approval has no scope")
	case len(a.Changes) == 0:
		return errors.New("the approval names no change")
	}
	return nil
}

// Validate checks the invariants of a pointer.
func (p *Pointer) Validate() error { return cmp.Or(CheckFormat(p.Format), checkIDs(p.Build)) }

// Validate checks that the index names only keys of its repos.
func (x *Index) Validate() error {
	err := CheckFormat(x.Format)
	for i := range x.Repos {
		err = cmp.Or(err, x.Repos[i].validate())
	}
	return err
}

// Validate checks that the index names only keys of its repo.
func (x *RepoIndex) Validate() error {
	err := cmp.Or(CheckFormat(x.Format), x.validate())
	for i := range x.Approvals {
		err = cmp.Or(err, x.Approvals[i].Validate())
	}
	return err
}

func (e *RepoEntry) validate() error {
	if e.Dir != RepoDir(e.Name) {
		return fmt.Errorf("%q is not the folder of the repo %q", e.Dir, e.Name)
	}
	var err error
	for i := range e.Builds {
		err = cmp.Or(err, e.Builds[i].Validate())
	}
	for i := range e.Results {
		err = cmp.Or(err, e.Results[i].Validate())
	}
	return err
}

func checkRepo(name string) error {
	if name == "" || !utf8.ValidString(name) {
		return fmt.Errorf("%q cannot name a repo: it is empty or not valid UTF-8", name)
	}
	return nil
}

func checkIDs(ids ...string) error {
	for _, id := range ids {
		if !ValidID(id) {
			return fmt.Errorf("%q is not an id: one has up to %d lower-case letters, digits and hyphens", id, maxIDLength)
		}
	}
	return nil
}

func checkBlobs(blobs ...Blob) error {
	for _, blob := range blobs {
		if blob != "" && !blob.Valid() {
			return fmt.Errorf("%q is not the name of a blob", blob)
		}
	}
	return nil
}
