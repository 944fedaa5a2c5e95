// Package codec reads and writes JSON by the struct tags of encoding/json, which in WASM is several
// times slower and a tenth of the download. Tests hold it to that package's results.
//
// It covers booleans, numbers, strings, structs, pointers, slices, maps with string keys, and types
// with MarshalJSON and UnmarshalJSON methods. Interfaces and arrays can only be written. Unlike in
// encoding/json, a name matches in its exact case only, and a []byte is refused.
//
// A field tagged limit:"N" takes a list of at most N items. Without that, a few bytes of JSON for
// each item can claim a hundred times their size in memory.
package codec

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type (
	marshaler   interface{ MarshalJSON() ([]byte, error) }
	unmarshaler interface{ UnmarshalJSON([]byte) error }
)

// shape is what reflection says of a type, asked once.
type shape struct {
	of reflect.Type
	// kind is Invalid for a type that is not covered.
	kind                 reflect.Kind
	marshals, unmarshals bool
	elem                 *shape
	fields               []field
}

type field struct {
	name string
	// path leads to the field through embedded structs.
	path                []int
	omitEmpty, omitZero bool
	limit               int
	shape               *shape
}

var (
	shapes  = map[reflect.Type]*shape{}
	shaping sync.Mutex
)

func shapeOf(t reflect.Type) *shape {
	shaping.Lock()
	defer shaping.Unlock()
	return describe(t)
}

func describe(t reflect.Type) *shape {
	if s := shapes[t]; s != nil {
		return s
	}
	s := &shape{of: t, kind: t.Kind()}
	shapes[t] = s
	if s.kind != reflect.Pointer {
		pointer := reflect.New(t).Interface()
		_, s.marshals = pointer.(marshaler)
		_, s.unmarshals = pointer.(unmarshaler)
	}
	switch {
	case s.kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8, s.kind == reflect.Map && t.Key().Kind() != reflect.String:
		s.kind = reflect.Invalid
	case s.kind == reflect.Pointer, s.kind == reflect.Slice, s.kind == reflect.Array, s.kind == reflect.Map:
		s.elem = describe(t.Elem())
	case s.kind == reflect.Struct:
		all := fieldsOf(t, nil)
		for _, f := range all {
			// A field is hidden by another of its name that is embedded no deeper.
			hides := func(other field) bool {
				return other.name == f.name && len(other.path) <= len(f.path) && !slices.Equal(other.path, f.path)
			}
			if !slices.ContainsFunc(all, hides) {
				s.fields = append(s.fields, f)
			}
		}
	}
	return s
}

func fieldsOf(t reflect.Type, within []int) (fields []field) {
	for i := range t.NumField() {
		f, path := t.Field(i), append(slices.Clip(within), i)
		tag := f.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(inner, path)...)
		case f.IsExported():
			if name == "" {
				name = f.Name
			}
			limit, _ := strconv.Atoi(f.Tag.Get("limit"))
			fields = append(fields, field{name, path, strings.Contains(options, "omitempty"), strings.Contains(options, "omitzero"), limit, describe(f.Type)})
		}
	}
	return fields
}
