package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/tailscale/hujson"
)

// FileName is what the file is called in each of the folders searched.
const FileName = "onionskin.config.json"

var searched = []string{".", ".storybook", ".github", filepath.Join("tools", "storybook")}

// Find returns the first configuration file in the usual places under dir, or "".
func Find(dir string) string {
	for _, folder := range searched {
		path := filepath.Join(dir, folder, FileName)
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// Load sets what the file at path sets, and returns a warning for each option that it does not
// know. The file may have comments and trailing commas.
func (c *Config) Load(path string) (warnings []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	// The newline ends a comment on the last line.
	text = append(bytes.TrimPrefix(text, []byte("\uFEFF")), '\n')
	tree, err := hujson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", path, err)
	}
	place := func(offset int) string {
		return fmt.Sprintf("%s:%d", path, 1+bytes.Count(text[:min(offset, len(text))], []byte("\n")))
	}
	for _, option := range unknownOptions(&tree, reflect.TypeFor[Config]()) {
		warnings = append(warnings, place(option.offset)+": "+option.advice)
	}
	// Standardize blanks out comments and keeps every offset.
	standard := tree.Clone()
	standard.Standardize()
	err = json.Unmarshal(standard.Pack(), c)
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
		return warnings, fmt.Errorf("%s: %s must be %s, not %s",
			place(int(mismatch.Offset)), optionName(mismatch.Field), describe(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return warnings, fmt.Errorf("%s: %w", path, err)
	}
	return warnings, nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
