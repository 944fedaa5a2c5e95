package index

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/manifest"
)

// kind says how one sort of object becomes an item of an index.
type kind[T any] struct {
	folder    string
	key       func(dir, id string) string
	summarise func([]byte) (*T, error)
	identify  func(*T) identity
	listed    func(*manifest.RepoIndex) []T
}

type identity struct {
	repo, id  string
	createdAt time.Time
}

func (a identity) compare(b identity) int {
	return cmp.Or(a.createdAt.Compare(b.createdAt), cmp.Compare(a.id, b.id))
}

var (
	buildKind = kind[manifest.BuildInfo]{
		manifest.BuildsFolder, manifest.BuildKey,
		func(data []byte) (*manifest.BuildInfo, error) {
			return withoutShots(data, (*manifest.BuildInfo).Validate)
		},
		func(b *manifest.BuildInfo) identity { return identity{b.Repo, b.ID, b.CreatedAt} },
		func(x *manifest.RepoIndex) []manifest.BuildInfo { return x.Builds },
	}
	resultKind = kind[manifest.ResultInfo]{
		manifest.ResultsFolder, manifest.ResultKey,
		func(data []byte) (*manifest.ResultInfo, error) {
			return withoutShots(data, (*manifest.ResultInfo).Validate)
		},
		func(r *manifest.ResultInfo) identity { return identity{r.Repo, r.ID, r.CreatedAt} },
		func(x *manifest.RepoIndex) []manifest.ResultInfo { return x.Results },
	}
	approvalKind = kind[manifest.Approval]{
		manifest.ApprovalsFolder, manifest.ApprovalKey,
		manifest.DecodeApproval,
		func(a *manifest.Approval) identity { return identity{a.Repo, a.ID, a.CreatedAt} },
		func(x *manifest.RepoIndex) []manifest.Approval { return x.Approvals },
	}
)

// read summarises an object, which must be where its own repo and id put it.
func (k kind[T]) read(data []byte, key string) (*T, error) {
	item, err := k.summarise(data)
	if err != nil {
		return nil, err
	}
	is := k.identify(item)
	if home := k.key(manifest.RepoDir(is.repo), is.id); home != key {
		return nil, fmt.Errorf("by its repo and id it belongs at %s", home)
	}
	return item, nil
}

// withoutShots decodes all of a build or result but its shots, which are nearly all of its bytes.
// They are checked for syntax and stepped over.
func withoutShots[T any](data []byte, validate func(*T) error) (*T, error) {
	if !gjson.ValidBytes(data) {
		return nil, errors.New("damaged JSON: it is cut short or is something else")
	}
	if err := manifest.CheckFormat(int(gjson.GetBytes(data, "format").Int())); err != nil {
		return nil, err
	}
	shots := gjson.GetBytes(data, "shots")
	if !shots.IsArray() {
		return nil, errors.New("it has no list of shots")
	}
	summary := new(T)
	rest := append(append(data[:shots.Index:shots.Index], "[]"...), data[shots.Index+len(shots.Raw):]...)
	if err := json.Unmarshal(rest, summary); err != nil {
		return nil, fmt.Errorf("damaged JSON: %w", err)
	}
	return summary, validate(summary)
}
