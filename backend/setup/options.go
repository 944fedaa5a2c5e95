package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/config"
)

// Options are the members of a configuration file, in the order in which they are written.
type Options []option

type option struct {
	name  string
	value any
}

// Set adds or replaces an option. The name of one in a section is "section.name".
func (o *Options) Set(name string, value any) {
	if i := o.index(name); i >= 0 {
		(*o)[i].value = value
	} else {
		*o = append(*o, option{name, value})
	}
}

func (o Options) index(name string) int {
	return slices.IndexFunc(o, func(set option) bool { return set.name == name })
}

// get returns an option's text, or "".
func (o Options) get(name string) (text string) {
	if i := o.index(name); i >= 0 {
		text, _ = o[i].value.(string)
	}
	return text
}

// text is the file.
func (o Options) text() string {
	var top Options
	for _, option := range o {
		section, name, nested := strings.Cut(option.name, ".")
		if !nested {
			top.Set(option.name, option.value)
			continue
		}
		var members Options
		if i := top.index(section); i >= 0 {
			members = top[i].value.(Options)
		}
		top.Set(section, append(members, Options{{name, option.value}}...))
	}
	var text bytes.Buffer
	// What encode returns is JSON.
	_ = json.Indent(&text, []byte(encode(top)), "", "  ")
	return text.String() + "\n"
}

// encode keeps the order of options, and the angle brackets of a marker.
func encode(value any) string {
	if options, ok := value.(Options); ok {
		var members []string
		for _, option := range options {
			members = append(members, encode(option.name)+":"+encode(option.value))
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		// Only a number too large for a float fails, and no option takes this in its place.
		return `{"number": "too large"}`
	}
	return strings.TrimSpace(text.String())
}

// settings reads the options as every command will.
func (o Options) settings() (config.Config, error) {
	c := config.Default()
	if _, err := c.Decode("", []byte(o.text())); err != nil {
		return c, err
	}
	return c, c.Validate()
}

// adviseMissing names the options that were asked for, and that the existing file does not have.
func (r *Result) adviseMissing(path string, given Options) {
	text, _ := config.ReadJSON(path)
	var missing []string
	for _, option := range given {
		if gjson.GetBytes(text, option.name).Value() != option.value {
			missing = append(missing, fmt.Sprintf("%q to %s", option.name, encode(option.value)))
		}
	}
	if !gjson.GetBytes(text, "$schema").Exists() {
		missing = append(missing, `"$schema" to "./`+config.SchemaFile+`"`)
	}
	if missing != nil {
		r.advise("%s was kept as it is. In it, set %s.", r.Files[0].Path, strings.Join(missing, ", "))
	}
}
