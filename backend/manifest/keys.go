package manifest

import "strings"

// The keys at the root of a store. No repo's folder can have one of these names.
const (
	FormatKey = "format.json"
	IndexKey  = "index.json"
	// ServerFolder holds a capture server's SQLite file, or the mark that ties the store to a Postgres.
	ServerFolder  = "_server"
	ViewerPageKey = "index.html"
	ViewerFolder  = "_viewer"
	// ThumbnailsFolder is apart from the repos, so that it alone can be made public.
	ThumbnailsFolder = "_thumbnails"
)

// Reserved reports whether a folder at the root of a store is no repo's.
func Reserved(folder string) bool {
	return folder == ViewerFolder || folder == ThumbnailsFolder || folder == ServerFolder
}

// The folders below a repo's own.
const (
	BuildsFolder    = "builds"
	BlobsFolder     = "blobs"
	TrashFolder     = "trash"
	ResultsFolder   = "results"
	ApprovalsFolder = "approvals"
	BaselinesFolder = "baselines"
	FrozenFolder    = "frozen"
	PendingFolder   = "pending"
)

// RepoDir returns the first segment of a repo's keys. The functions below take it as dir, and
// trust their ids and blobs: check those that come from outside with ValidID and Blob.Valid.
func RepoDir(name string) string { return Segment(name) }

// BuildKey locates a build's manifest.
func BuildKey(dir, id string) string { return join(dir, BuildsFolder, id+".json") }

// ResultKey locates a result.
func ResultKey(dir, id string) string { return join(dir, ResultsFolder, id+".json") }

// ApprovalKey locates an approval.
func ApprovalKey(dir, id string) string { return join(dir, ApprovalsFolder, id+".json") }

// BlobKey locates a blob.
func BlobKey(dir string, blob Blob) string { return join(dir, BlobsFolder, string(blob)) }

// TrashKey locates a blob that waits to be purged. Readers look here when BlobKey is missing.
func TrashKey(dir string, blob Blob) string { return join(dir, TrashFolder, string(blob)) }

// PointerKey locates a baseline pointer.
func PointerKey(dir string, name PointerName) string {
	return join(dir, BaselinesFolder, Segment(string(name.Kind)), Segment(name.Project),
		Segment(name.Branch), Segment(name.Fingerprint)+".json")
}

// FrozenKey locates the record of a frozen outside resource, by a name of any form.
func FrozenKey(dir, name string) string { return join(dir, FrozenFolder, Segment(name)+".json") }

// PendingKey locates the hint that a commit's build is on its way.
func PendingKey(dir, project, commit string) string {
	return join(dir, PendingFolder, Segment(project), Segment(commit)+".json")
}

// FlakyKey locates a repo's tally of differences that did not reproduce.
func FlakyKey(dir string) string { return join(dir, "flaky.json") }

// ThumbnailNameBytes is how many random bytes name a thumbnail, in hex.
const ThumbnailNameBytes = 16

// ThumbnailKey locates a thumbnail of a result.
func ThumbnailKey(dir, resultID, name string) string {
	return join(ThumbnailsFolder, dir, resultID, name+".png")
}

// SplitThumbnailKey returns whose thumbnail a key locates, if it has the form of one.
func SplitThumbnailKey(key string) (dir, resultID string, ok bool) {
	parts := strings.Split(key, "/")
	if len(parts) != 4 || parts[0] != ThumbnailsFolder {
		return "", "", false
	}
	name, isPNG := strings.CutSuffix(parts[3], ".png")
	return parts[1], parts[2], isPNG && len(name) == 2*ThumbnailNameBytes && only(name, hexDigits) && ValidID(parts[2])
}

// RepoIndexKey locates a repo's own index.
func RepoIndexKey(dir string) string { return join(dir, IndexKey) }

func join(segments ...string) string { return strings.Join(segments, "/") }

const (
	maxIDLength = 64
	hexDigits   = "0123456789abcdef"
	sha256Hex   = 64
)

// ValidID reports whether id can name a build, result or approval: up to 64 lower-case letters,
// digits and hyphens.
func ValidID(id string) bool {
	return id != "" && len(id) <= maxIDLength && only(id, alphanumerics+"-")
}

// Valid reports whether the name has the form of a blob's, and so stays inside its folder.
func (b Blob) Valid() bool {
	if len(b) < sha256Hex || !only(string(b[:sha256Hex]), hexDigits) {
		return false
	}
	ext := b[sha256Hex:]
	return ext == "" || ext == ".png" || ext == ".gif"
}

// ContentType is the type to store and serve a blob with. Only images may be shown by a browser.
func (b Blob) ContentType() string {
	switch {
	case strings.HasSuffix(string(b), ".png"):
		return "image/png"
	case strings.HasSuffix(string(b), ".gif"):
		return "image/gif"
	default:
		return "application/octet-stream"
	}
}

func only(text, allowed string) bool { return strings.Trim(text, allowed) == "" }
