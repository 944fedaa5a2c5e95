package config

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var update = flag.Bool("update", false, "rewrite both copies of the schema")

type node = map[string]any

// limits are the ranges that Validate enforces.
var limits = map[string]node{
	"workers":           {"minimum": 0, "maximum": maxWorkers},
	"timeout":           {"exclusiveMinimum": 0, "maximum": maxTimeout},
	"playTimeout":       {"exclusiveMinimum": 0, "maximum": maxTimeout},
	"budget":            {"exclusiveMinimum": 0},
	"delay":             {"minimum": 0},
	"scale":             {"minimum": 0.25, "maximum": 4},
	"colorScheme":       {"enum": []string{"light", "dark"}},
	"baseWait":          {"minimum": 0, "maximum": maxBudget},
	"reshootBelow":      {"minimum": 0, "maximum": 1},
	"reshootMaxStories": {"minimum": 0},
	"comment.maxChars":  {"minimum": minCommentChars, "maximum": maxCommentChars},
	"rules.threshold":   {"minimum": 0, "maximum": 1},
	"rules.tolerance":   {"minimum": 0, "maximum": 255},
	"rules.maxChanged":  {"minimum": 0},
}

var sections = map[string]string{
	"s3": "How to reach the bucket", "github": "Where to report", "comment": "The pull request's comment",
	"hosting": "Where built Storybooks are published", "site": "Settings that only sites have",
	"frozen": "Resources from other origins that are kept in the store", "rules": "What counts as a change",
}

func object(properties node) node {
	return node{"type": "object", "properties": properties, "additionalProperties": false}
}

func schemaOf(t reflect.Type) node {
	text, whole := node{"type": "string"}, node{"type": "integer"}
	switch t {
	case reflect.TypeFor[Viewport]():
		return node{"anyOf": []node{text, whole, object(node{"width": whole, "height": whole})}}
	case reflect.TypeFor[Authors]():
		return node{"type": []string{"boolean", "string", "array"}, "items": text}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return node{"type": []any{schemaOf(t.Elem())["type"], "null"}}
	case reflect.Slice:
		return node{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Map:
		return node{"type": "object", "additionalProperties": schemaOf(t.Elem())}
	case reflect.Interface:
		return node{}
	case reflect.Struct:
		properties := node{}
		for _, field := range reflect.VisibleFields(t) {
			if !field.Anonymous {
				properties[jsonName(field)] = schemaOf(field.Type)
			}
		}
		return object(properties)
	}
	return node{"type": map[reflect.Kind]string{reflect.Bool: "boolean", reflect.String: "string", reflect.Int: "integer", reflect.Float64: "number"}[t.Kind()]}
}

// row is a line of the manual's table of options.
type row struct{ byDefault, meaning string }

func manualRows(t *testing.T) map[string]row {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(` See \[.*?\]\(.*?\)\.|\[([^\[\]]*)\]\(.*?\)`)
	rows := map[string]row{}
	for _, cells := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|.*?\\|(.*?)\\| (.*) \\|").FindAllStringSubmatch(string(manual), -1) {
		rows[cells[1]] = row{strings.TrimSpace(cells[2]), link.ReplaceAllString(cells[3], "$1")}
	}
	return rows
}

// annotate gives each option of a section its meaning and default, and takes its row out of rows.
func annotate(t *testing.T, section node, defaults reflect.Value, prefix string, rows map[string]row) {
	for _, field := range reflect.VisibleFields(defaults.Type()) {
		if field.Anonymous {
			continue
		}
		name, value := prefix+jsonName(field), defaults.FieldByIndex(field.Index)
		option := section["properties"].(node)[jsonName(field)].(node)
		if value.Kind() == reflect.Struct {
			option["description"] = sections[name]
			annotate(t, option, value, name+".", rows)
			continue
		}
		row, listed := rows[name]
		delete(rows, name)
		if !listed {
			t.Errorf("docs/configuration.md has no row for %s", name)
		}
		option["description"], option["default"] = row.meaning, value.Interface()
		maps.Copy(option, limits[name])
		bare := strings.NewReplacer("`", "", `"`, "", " ", "", "\n", "")
		switch actual := bare.Replace(string(marshal(t, value.Interface()))); {
		case value.Kind() == reflect.Slice && value.IsNil():
			option["default"] = []any{}
		case value.Kind() == reflect.Map && value.IsNil():
			option["default"] = node{}
		case bare.Replace(row.byDefault) == actual, value.IsZero() && row.byDefault == "":
		case value.IsZero() && value.Kind() != reflect.Bool:
			option["description"] = strings.TrimSuffix(row.meaning, ".") + ". Default: " + row.byDefault
		default:
			t.Errorf("docs/configuration.md gives %s the default %s, and it is %s", name, row.byDefault, actual)
		}
	}
}

func marshal(t *testing.T, value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestTheSchemaFollowsTheTypesAndTheManual(t *testing.T) {
	schema, rows := schemaOf(reflect.TypeFor[Config]()), manualRows(t)
	annotate(t, schema, reflect.ValueOf(Default()), "", rows)
	for name := range rows {
		t.Errorf("docs/configuration.md lists %s, which is no option", name)
	}
	maps.Copy(schema, node{"$schema": "http://json-schema.org/draft-07/schema#", "title": FileName, "allowComments": true, "allowTrailingCommas": true})
	// A package can embed only what is in its folder, so the root's file is a copy.
	for _, path := range []string{SchemaFile, "../../" + SchemaFile} {
		if *update {
			if err := os.WriteFile(path, marshal(t, schema), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, marshal(t, schema)) {
			t.Errorf("%s is stale: run go test ./backend/config -run TheSchemaFollows -update", path)
		}
	}
}

func TestTheSchemaAcceptsWhatTheProgramDoes(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile(SchemaFile)
	files := []string{
		`{"requireReview": true}`, `{"requireReview": "a"}`, `{"requireReview": ["a"]}`, `{"requireReview": 1}`,
		`{"viewports": [375, "800x600", {"width": 90}]}`, `{"viewports": [true]}`, `{"hosting": {"status": null}}`,
		`{"modes": {"dark": {"any": [1]}}}`, `{"site": {"pages": [{"match": "*", "steps": [{"click": "a"}]}]}}`,
		`{"worker": 1}`, `{"colorScheme": "dark"}`, `{"colorScheme": "night"}`,
	}
	for name := range limits {
		for _, number := range []float64{-1, 0, 0.2, 0.25, 1, 1.5, 4, 5, 64, 65, 255, 256, 1999, 2000, 65536, 65537, 86401, 525601} {
			path := `{"` + strings.ReplaceAll(name, ".", `": {"`) + `": `
			files = append(files, fmt.Sprint(path, number, strings.Repeat("}", strings.Count(path, "{"))))
		}
	}
	for _, file := range files {
		c := Default()
		warnings, err := c.Decode("", []byte(file))
		value, _ := jsonschema.UnmarshalJSON(strings.NewReader(file))
		if accepted, fault := warnings == nil && err == nil && c.Validate() == nil, schema.Validate(value); accepted != (fault == nil) {
			t.Errorf("%s: the program accepts it: %v; the schema says: %v", file, accepted, fault)
		}
	}
}
