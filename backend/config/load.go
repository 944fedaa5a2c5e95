package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FileName is what the file is called in each of the folders searched.
const FileName = "onionskin.config.json"

var searched = []string{".", ".storybook", ".github", filepath.Join("tools", "storybook")}

// Find returns the first configuration file in the usual places under dir, or "".
func Find(dir string) string { return FindNamed(dir, FileName) }

// FindNamed is Find for a file of another name.
func FindNamed(dir, name string) string {
	for _, folder := range searched {
		path := filepath.Join(dir, folder, name)
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// Home returns the nearest folder, from dir up to the root of its git checkout, that has a
// configuration file or a default store. Without one, and outside a checkout, that is dir.
func Home(dir string) string {
	exists := func(elements ...string) bool {
		_, err := os.Stat(filepath.Join(elements...))
		return err == nil
	}
	home := ""
	for folder := dir; ; folder = filepath.Join(folder, "..") {
		if home == "" && (Find(folder) != "" || exists(folder, Default().Store)) {
			home = folder
		}
		if home == dir || exists(folder, ".git") {
			return cmp.Or(home, dir)
		}
		if absolute, err := filepath.Abs(folder); err != nil || absolute == filepath.Dir(absolute) {
			return dir
		}
	}
}

// ReadText returns a file in UTF-8, without a byte order mark.
func ReadText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return toUTF8(text)
}

func toUTF8(text []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// ReadJSON returns a file as standard JSON, however it was saved.
func ReadJSON(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	standard, _, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	return standard.Pack(), nil
}

// Load sets what the file at path sets, and returns a warning for each option that it does not
// know. The file may have comments and trailing commas.
func (c *Config) Load(path string) (warnings []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return c.Decode(path, text)
}

// Decode is Load for a file's content. Messages name no line if path is empty.
func (c *Config) Decode(path string, text []byte) (warnings []string, err error) {
	standard, place, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, f := range inspect(&standard, reflect.TypeFor[Config](), "") {
		if path != "" {
			f.text = place(f.offset) + ": " + f.text
		}
		if f.harmless {
			warnings = append(warnings, f.text)
		} else {
			errs = append(errs, errors.New(f.text))
		}
	}
	if len(errs) > 0 {
		return warnings, errors.Join(errs...)
	}
	if err := json.Unmarshal(standard.Pack(), c); err != nil {
		return warnings, fmt.Errorf("%s: %w", path, err)
	}
	return warnings, nil
}

// parse reads JSON as people save it: with a byte order mark, comments and trailing commas. The
// function that it returns names the line of an offset.
func parse(path string, text []byte) (standard hujson.Value, place func(offset int) string, err error) {
	if text, err = toUTF8(text); err != nil {
		return standard, nil, fmt.Errorf("%s: %w", path, err)
	}
	place = func(offset int) string {
		return fmt.Sprintf("%s:%d", path, 1+bytes.Count(text[:min(offset, len(text))], []byte("\n")))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return standard, nil, fmt.Errorf("%s is empty: it must hold a JSON object", path)
	}
	// Decoding would replace stray bytes without a word. Zeros are UTF-16 that lacks its mark.
	if at := bytes.IndexAny(text, "\x00\uFFFD"); at >= 0 && (text[at] == 0 || !utf8.Valid(text)) {
		return standard, nil, fmt.Errorf("%s: the text is in another encoding: save the file as UTF-8", place(at))
	}
	// The newline ends a comment on the last line.
	text = append(text, '\n')
	tree, err := hujson.Parse(text)
	if err != nil {
		return standard, nil, fmt.Errorf("%s is not valid JSON: %s", path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	// Standardize blanks out comments and keeps every offset.
	standard = tree.Clone()
	standard.Standardize()
	return standard, place, nil
}
