package codec

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Marshal writes a value as JSON. Characters that are special in HTML are left as they are.
func Marshal(value any) ([]byte, error) {
	var e encoder
	v := reflect.ValueOf(&value).Elem()
	e.value(v, shapeOf(v.Type()))
	return e.out, e.fault
}

type encoder struct {
	out   []byte
	fault error
}

func (e *encoder) value(v reflect.Value, s *shape) {
	switch {
	case s.marshals:
		copied := reflect.New(s.of)
		copied.Elem().Set(v)
		source, err := copied.Interface().(marshaler).MarshalJSON()
		if e.out = append(e.out, source...); err != nil {
			e.fault = err
		}
	case s.kind == reflect.String:
		e.text(v.String())
	case s.kind == reflect.Struct:
		e.fields(v, s.fields)
	case s.kind == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint():
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.CanFloat() && !math.IsInf(v.Float(), 0) && !math.IsNaN(v.Float()):
		e.out = strconv.AppendFloat(e.out, v.Float(), 'g', -1, s.of.Bits())
	case s.kind == reflect.Array:
		e.items(v, s.elem)
	case s.elem == nil && s.kind != reflect.Interface:
		e.fault = fmt.Errorf("this %s cannot be written as JSON", s.of)
	case v.IsNil():
		e.out = append(e.out, "null"...)
	case s.kind == reflect.Interface:
		e.value(v.Elem(), shapeOf(v.Elem().Type()))
	case s.kind == reflect.Pointer:
		e.value(v.Elem(), s.elem)
	case s.kind == reflect.Map:
		e.entries(v, s)
	default:
		e.items(v, s.elem)
	}
}

// separate writes a comma, unless a bracket has just been opened.
func (e *encoder) separate() {
	if last := e.out[len(e.out)-1]; last != '{' && last != '[' {
		e.out = append(e.out, ',')
	}
}

func (e *encoder) member(name string, v reflect.Value, s *shape) {
	e.separate()
	e.text(name)
	e.out = append(e.out, ':')
	e.value(v, s)
}

func (e *encoder) fields(v reflect.Value, fields []field) {
	e.out = append(e.out, '{')
	for i := range fields {
		// An embedded pointer that is nil has no fields.
		f := &fields[i]
		if member, err := v.FieldByIndexErr(f.path); err == nil && !f.omits(member) {
			e.member(f.name, member, f.shape)
		}
	}
	e.out = append(e.out, '}')
}

func (f *field) omits(v reflect.Value) bool {
	if f.omitEmpty {
		switch f.shape.kind {
		case reflect.String, reflect.Slice, reflect.Map, reflect.Array:
			return v.Len() == 0
		case reflect.Struct:
		default:
			return v.IsZero()
		}
	}
	return f.omitZero && v.IsZero()
}

func (e *encoder) entries(v reflect.Value, s *shape) {
	var names []string
	for entry := v.MapRange(); entry.Next(); {
		names = append(names, entry.Key().String())
	}
	slices.Sort(names)
	key := reflect.New(s.of.Key()).Elem()
	e.out = append(e.out, '{')
	for _, name := range names {
		key.SetString(name)
		e.member(name, v.MapIndex(key), s.elem)
	}
	e.out = append(e.out, '}')
}

func (e *encoder) items(v reflect.Value, elem *shape) {
	e.out = append(e.out, '[')
	for i := range v.Len() {
		e.separate()
		e.value(v.Index(i), elem)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) text(text string) {
	const hex = "0123456789abcdef"
	if cap(e.out)-len(e.out) < len(text)+2 {
		// Doubling copies a long reply far less often than append's own growth.
		e.out = slices.Grow(e.out, len(e.out)+len(text)+2)
	}
	e.out = append(e.out, '"')
	out := e.out
	for {
		n := plainPrefix(text)
		if out = append(out, text[:n]...); n == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		if r < utf8.RuneSelf {
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
		} else {
			out = utf8.AppendRune(out, r)
		}
		text = text[n+size:]
	}
	out = append(out, '"')
	e.out = out
}
