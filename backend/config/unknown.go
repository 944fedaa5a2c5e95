package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
)

type unknownOption struct {
	offset int
	advice string
}

// unknownOptions walks a parsed file beside the type that it fills.
func unknownOptions(value *hujson.Value, t reflect.Type) (found []unknownOption) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch node := value.Value.(type) {
	case *hujson.Array:
		for i := 0; t.Kind() == reflect.Slice && i < len(node.Elements); i++ {
			found = append(found, unknownOptions(&node.Elements[i], t.Elem())...)
		}
	case *hujson.Object:
		if t.Kind() != reflect.Struct || t == reflect.TypeFor[Viewport]() {
			return nil
		}
		fields := slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return jsonName(f) == "" })
		for i := range node.Members {
			member := &node.Members[i]
			name := member.Name.Value.(hujson.Literal).String()
			distance := func(f reflect.StructField) int {
				return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(jsonName(f)))
			}
			nearest := slices.MinFunc(fields, func(a, b reflect.StructField) int { return distance(a) - distance(b) })
			if distance(nearest) == 0 {
				found = append(found, unknownOptions(&member.Value, nearest.Type)...)
				continue
			}
			advice := fmt.Sprintf("unknown option %q is ignored; the nearest name is %q", name, jsonName(nearest))
			found = append(found, unknownOption{member.Name.StartOffset, advice})
		}
	}
	return found
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// optionName drops the names of embedded Go structs, which alone start with a capital, from a
// path that encoding/json reports.
func optionName(path string) string {
	parts := slices.DeleteFunc(strings.Split(path, "."), func(part string) bool {
		return part == "" || part[:1] != strings.ToLower(part[:1])
	})
	if len(parts) == 0 {
		return "the file's content"
	}
	return strings.Join(parts, ".")
}
