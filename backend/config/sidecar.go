package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"
)

// SidecarName is the file, at the top of a folder of PNGs, that says how they were taken.
const SidecarName = "onionskin.environment.json"

// maxSidecarBytes keeps a misnamed file out of every build's manifest.
const maxSidecarBytes = 64 << 10

// Sidecar is what the tool that took a folder's images says of them.
type Sidecar struct {
	// Environment has the members of nested objects under dotted names.
	Environment map[string]string
	// Run names the run that took the images. Only another name makes the same files new evidence.
	Run string
}

// ReadSidecar returns the zero Sidecar for a folder without one.
func ReadSidecar(folder fs.FS) (s Sidecar, err error) {
	if info, err := fs.Stat(folder, SidecarName); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err == nil && info.Size() > maxSidecarBytes {
		return s, fmt.Errorf("%s is larger than the limit of %d KiB", SidecarName, maxSidecarBytes>>10)
	}
	text, err := fs.ReadFile(folder, SidecarName)
	if err != nil {
		return s, fmt.Errorf("cannot read the images' environment: %w", err)
	}
	root, place, err := parse(SidecarName, text)
	if err != nil {
		return s, err
	}
	const example = `{"environment": {"browser": "Firefox 133"}, "run": "412"}`
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return s, fmt.Errorf("%s: it must be an object, such as %s", place(root.StartOffset), example)
	}
	s.Environment = map[string]string{}
	for _, member := range object.Members {
		_, isObject := member.Value.Value.(*hujson.Object)
		at := place(member.Name.StartOffset)
		spelt, _ := scalar(member.Name)
		switch name := strings.ToLower(spelt); {
		case name == "$schema":
		case name == "environment" && isObject:
			err = flatten(s.Environment, "", member.Value, place)
		case name == "environment":
			err = fmt.Errorf(`%s: "environment" must be an object, as in %s`, at, example)
		case name != "run":
			err = fmt.Errorf(`%s: unknown name %q: there are only "environment" and "run", as in %s`, at, spelt, example)
		default:
			if s.Run, _ = scalar(member.Value); s.Run == "" {
				err = fmt.Errorf(`%s: "run" must be a text that is not empty, or a number: leave it out if the run has no name`, at)
			}
		}
		if err != nil {
			return Sidecar{}, err
		}
	}
	if len(s.Environment) == 0 {
		return Sidecar{}, fmt.Errorf(`%s: "environment" is missing or empty: name what took the images, as in %s`, SidecarName, example)
	}
	return s, nil
}

// flatten leaves out what is null, since a component that is absent is unknown.
func flatten(into map[string]string, name string, value hujson.Value, place func(int) string) error {
	if object, ok := value.Value.(*hujson.Object); ok {
		for _, member := range object.Members {
			inner, _ := scalar(member.Name)
			if err := flatten(into, strings.TrimPrefix(name+"."+inner, "."), member.Value, place); err != nil {
				return err
			}
		}
		return nil
	}
	if value.Value.Kind() == 'n' {
		return nil
	}
	if _, twice := into[name]; twice {
		return fmt.Errorf("%s: %q is given twice", place(value.StartOffset), name)
	}
	text, ok := scalar(value)
	if !ok {
		list := value.Clone()
		list.Minimize()
		text = list.String()
	}
	into[name] = text
	return nil
}

// scalar is the text of a string, a number or a boolean.
func scalar(value hujson.Value) (text string, ok bool) {
	literal, ok := value.Value.(hujson.Literal)
	if !ok || literal.Kind() == 'n' {
		return "", false
	}
	return strings.TrimSpace(literal.String()), true
}
