package config

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// Locate adds its place in the file at path to each fault from Validate that the file causes. It
// finds that by trying each option alone, so the fault of a flag or a variable gets no place.
func Locate(path string, faults error) error {
	if faults == nil {
		return nil
	}
	text, _ := os.ReadFile(path)
	root, place, err := parse(path, text)
	if err != nil {
		return faults
	}
	inspect(&root, reflect.TypeFor[Config](), "")
	places := map[string]string{}
	eachAlone(root, "", "", func(offset int, file string) {
		alone := Default()
		_ = json.Unmarshal([]byte(file), &alone)
		if err := alone.Validate(); err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				places[line] = place(offset) + ": "
			}
		}
	})
	lines := strings.Split(faults.Error(), "\n")
	for i, line := range lines {
		lines[i] = places[line] + line
	}
	return errors.New(strings.Join(lines, "\n"))
}

// eachAlone visits each option and then those inside it, as a file that holds nothing else.
func eachAlone(value hujson.Value, before, after string, visit func(offset int, file string)) {
	object, _ := value.Value.(*hujson.Object)
	if object == nil {
		return
	}
	for _, member := range object.Members {
		before, after := before+"{"+member.Name.String()+":", "}"+after
		visit(member.Name.StartOffset, before+member.Value.String()+after)
		eachAlone(member.Value, before, after, visit)
	}
}
