package codec

import (
	"fmt"
	"reflect"
	"strconv"
)

// Unmarshal reads one JSON value into a T. Unknown names are skipped. The result holds no part of data.
func Unmarshal[T any](data []byte, into *T) error {
	return unmarshal(data, reflect.ValueOf(into).Elem())
}

func unmarshal(data []byte, into reflect.Value) error {
	d := decoder{scanner: scanner{data: data}}
	d.value(into, shapeOf(into.Type()))
	if d.peek(); d.at < len(data) {
		d.unexpected()
	}
	return d.fault
}

type decoder struct {
	scanner
	// field is the name of the latest field, for errors.
	field string
	// limit is that field's, if it has one.
	limit int
}

func (d *decoder) value(v reflect.Value, s *shape) {
	switch first := d.peek(); {
	case s.unmarshals:
		if source := d.skip(); d.fault == nil {
			if err := v.Addr().Interface().(unmarshaler).UnmarshalJSON(source); err != nil {
				d.fail(fmt.Errorf("%q: %w", d.field, err))
			}
		}
	case first == 'n':
		if d.word("null"); s.elem != nil {
			v.SetZero()
		}
	case first == '"' && s.kind == reflect.String:
		v.SetString(string(d.text()))
	case s.kind == reflect.Pointer:
		d.value(pointee(v), s.elem)
	case first == '{' && s.kind == reflect.Struct:
		d.fields(v, s.fields)
	case first == '{' && s.kind == reflect.Map:
		d.entries(v, s)
	case first == '[' && s.kind == reflect.Slice:
		d.items(v, s)
	default:
		if source := d.skip(); !setScalar(v, source) {
			d.fail(fmt.Errorf("%q is %.40s, which is no %s", d.field, source, s.of))
		}
	}
}

// pointee follows a pointer, which is given a value if it has none.
func pointee(v reflect.Value) reflect.Value {
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return v.Elem()
}

func setScalar(v reflect.Value, source []byte) bool {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(string(source) == "true")
		return v.Bool() || string(source) == "false"
	case v.CanInt():
		n, err := strconv.ParseInt(string(source), 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(string(source), 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	case v.CanFloat():
		n, err := strconv.ParseFloat(string(source), v.Type().Bits())
		v.SetFloat(n)
		return err == nil
	}
	return false
}

func (d *decoder) fields(v reflect.Value, fields []field) {
	next := 0
	for more := d.enter('}'); more; more = d.more('}') {
		i := find(fields, next, d.name())
		if i < 0 {
			d.skip()
			continue
		}
		member := v
		for _, step := range fields[i].path {
			if member.Kind() == reflect.Pointer {
				member = pointee(member)
			}
			member = member.Field(step)
		}
		d.field, d.limit, next = fields[i].name, fields[i].limit, i+1
		d.value(member, fields[i].shape)
	}
}

// find looks for a name from next on, and then before it: fields mostly come in their own order.
func find(fields []field, next int, name []byte) int {
	for range fields {
		if next == len(fields) {
			next = 0
		}
		if fields[next].name == string(name) {
			return next
		}
		next++
	}
	return -1
}

func (d *decoder) entries(v reflect.Value, s *shape) {
	if v.IsNil() {
		v.Set(reflect.MakeMap(s.of))
	}
	key, entry := reflect.New(s.of.Key()).Elem(), reflect.New(s.elem.of).Elem()
	for more := d.enter('}'); more; more = d.more('}') {
		key.SetString(string(d.name()))
		entry.SetZero()
		d.value(entry, s.elem)
		v.SetMapIndex(key, entry)
	}
}

func (d *decoder) items(v reflect.Value, s *shape) {
	v.Set(reflect.MakeSlice(s.of, 0, 0))
	name, limit := d.field, d.limit
	d.limit = 0
	for more := d.enter(']'); more; more = d.more(']') {
		n := v.Len()
		if n == limit && limit > 0 {
			d.fail(fmt.Errorf("%q has more items than the limit of %d", name, limit))
			return
		}
		if n == v.Cap() {
			// Doubling copies a long list far less often than append's own growth.
			v.Grow(n + 1)
		}
		v.SetLen(n + 1)
		d.value(v.Index(n), s.elem)
	}
}
