package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
)

// finding is something wrong at an offset in the file. A harmless one is only warned of.
type finding struct {
	offset   int
	text     string
	harmless bool
}

// inspect walks a parsed file beside the type that it fills. Decoding alone would stop at the first
// fault, and pass over a name that is misspelt or repeated.
func inspect(value *hujson.Value, t reflect.Type, path string) (found []finding) {
	if fault := tidy(value, t, path); fault != "" {
		return []finding{{offset: value.StartOffset, text: fault}}
	}
	array, isArray := value.Value.(*hujson.Array)
	object, isObject := value.Value.(*hujson.Object)
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		if err := json.Unmarshal(value.Pack(), reflect.New(t).Interface()); err != nil {
			return []finding{{offset: value.StartOffset, text: err.Error()}}
		}
	case t.Kind() == reflect.Pointer:
		return inspect(value, t.Elem(), path)
	case isArray && t.Kind() == reflect.Slice:
		for i := range array.Elements {
			found = append(found, inspect(&array.Elements[i], t.Elem(), fmt.Sprintf("%s[%d]", path, i))...)
		}
	case isObject && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		return inspectMembers(object, t, path)
	case json.Unmarshal(value.Pack(), reflect.New(t).Interface()) != nil:
		// The value itself is not repeated: it could be a header's.
		text := fmt.Sprintf("%s must be %s, not %s", cmp.Or(path, "the file's content"), describe(t), kindNames[value.Value.Kind()])
		return []finding{{offset: value.StartOffset, text: text}}
	}
	return found
}

func inspectMembers(object *hujson.Object, t reflect.Type, path string) (found []finding) {
	seen := map[string]bool{}
	for i := range object.Members {
		member := &object.Members[i]
		name, offset := member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset
		known, memberType := nearestMember(t, name)
		if !strings.EqualFold(name, known) {
			found = append(found, advise(member, path, known)...)
			continue
		}
		memberPath := strings.TrimPrefix(path+"."+known, ".")
		if seen[known] {
			found = append(found, finding{offset: offset, text: memberPath + " is set twice"})
		}
		seen[known] = true
		found = append(found, inspect(&member.Value, memberType, memberPath)...)
	}
	return found
}

// advise warns of a member that the object at path does not have. Nearest is the likest one it has.
func advise(member *hujson.ObjectMember, path, nearest string) []finding {
	if found := adviseMigrant(member, path); found != nil {
		return found
	}
	name := member.Name.Value.(hujson.Literal).String()
	if path == "" {
		nearest = nearestOption(name, nearest)
	}
	return []finding{{member.Name.StartOffset, fmt.Sprintf("unknown option %q is ignored; the nearest name is %q", name, nearest), true}}
}

// nearestOption returns the option of a section that is more like name than nearest is, else nearest.
func nearestOption(name, nearest string) string {
	least := distance(name, nearest)
	for _, section := range reflect.VisibleFields(reflect.TypeFor[Config]()) {
		if section.Anonymous || section.Type.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(section.Type) {
			option := jsonName(section) + "." + jsonName(field)
			if d := min(distance(name, jsonName(field)), distance(name, option)); d < least {
				nearest, least = option, d
			}
		}
	}
	return nearest
}

func distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// nearestMember returns the option of a struct that is spelt most like name. A map has any name.
func nearestMember(t reflect.Type, name string) (string, reflect.Type) {
	if t.Kind() == reflect.Map {
		return name, t.Elem()
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return jsonName(f) == "" })
	nearest := slices.MinFunc(fields, func(a, b reflect.StructField) int { return distance(name, jsonName(a)) - distance(name, jsonName(b)) })
	return jsonName(nearest), nearest.Type
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

var kindNames = map[hujson.Kind]string{'t': "true", 'f': "false", '"': "a string", '0': "this number", '[': "a list", '{': "an object"}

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
