package retention

import (
	"context"
	"path"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
)

// folders returns where a repo has the objects of a kind, and where its trash has them.
func (k Kind) folders(dir string) (live, trash string) {
	folder := map[Kind]string{Result: manifest.ResultsFolder, Build: manifest.BuildsFolder, Blob: manifest.BlobsFolder}[k]
	if k == Blob {
		return path.Join(dir, folder), path.Join(dir, manifest.TrashFolder)
	}
	return path.Join(dir, folder), path.Join(dir, manifest.TrashFolder, folder)
}

// owns tells our objects from the files that people and their tools leave in a folder.
func (k Kind) owns(name string) bool {
	if k == Blob {
		return manifest.Blob(name).Valid()
	}
	return isDocument(name)
}

func isDocument(key string) bool { return strings.HasSuffix(key, ".json") }

// list returns a repo's objects of one kind, by key. Another sweep copies an object before it deletes
// it, so listing the trash both before and after finds one that is moving either way.
func (s *sweep) list(ctx context.Context, dir string, kind Kind) (map[string]*object, error) {
	live, trash := kind.folders(dir)
	objects := map[string]*object{}
	for _, folder := range []string{trash, live, trash} {
		infos, err := s.store.List(ctx, folder)
		if err != nil {
			return nil, err
		}
		for _, info := range infos {
			name := strings.TrimPrefix(info.Key, folder+"/")
			if !kind.owns(name) {
				continue
			}
			key := live + "/" + name
			if objects[key] == nil {
				objects[key] = &object{kind: kind, dir: dir, key: key, trashKey: trash + "/" + name}
			}
			if o := objects[key]; folder == live {
				o.live = &info
			} else {
				o.trashed = &info
			}
		}
	}
	return objects, nil
}
