package codec

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth bounds the stack that a document can claim. It is the limit of encoding/json.
const maxDepth = 10_000

// scanner reads the syntax of JSON. After its first fault it stands at the end, so every loop stops.
type scanner struct {
	data      []byte
	at, depth int
	fault     error
}

func (s *scanner) fail(err error) {
	if s.fault == nil {
		s.fault = err
	}
	s.at = len(s.data)
}

func (s *scanner) unexpected() {
	if s.at == len(s.data) {
		s.fail(errors.New("unexpected end of JSON input"))
	} else {
		s.fail(fmt.Errorf("invalid character %q at byte %d", s.data[s.at], s.at))
	}
}

// peek passes white space, and returns the byte that follows, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// accept passes the very next byte if it is c.
func (s *scanner) accept(c byte) bool {
	if s.at == len(s.data) || s.data[s.at] != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(c byte) {
	if s.peek() == c {
		s.at++
	} else {
		s.unexpected()
	}
}

func (s *scanner) word(word string) {
	for i := range len(word) {
		if !s.accept(word[i]) {
			s.unexpected()
		}
	}
}

// enter passes an opening bracket, and reports whether an item comes before the closing one.
func (s *scanner) enter(closing byte) bool {
	s.at++
	if s.depth++; s.depth > maxDepth {
		s.fail(errors.New("nested too deeply"))
	}
	return !s.leave(closing)
}

// more passes what follows an item, and reports whether another comes.
func (s *scanner) more(closing byte) bool {
	if s.leave(closing) {
		return false
	}
	s.expect(',')
	return s.fault == nil
}

func (s *scanner) leave(closing byte) bool {
	if s.peek() != closing {
		return s.fault != nil
	}
	s.at++
	s.depth--
	return true
}

// skip passes a value, and returns its source.
func (s *scanner) skip() []byte {
	first := s.peek()
	start := s.at
	switch first {
	case '{':
		for more := s.enter('}'); more; more = s.more('}') {
			s.name()
			s.skip()
		}
	case '[':
		for more := s.enter(']'); more; more = s.more(']') {
			s.skip()
		}
	case '"':
		s.text()
	case 't':
		s.word("true")
	case 'f':
		s.word("false")
	case 'n':
		s.word("null")
	default:
		s.number()
	}
	return s.data[start:s.at]
}

func (s *scanner) number() {
	if s.accept('-'); !s.accept('0') {
		s.digits()
	}
	if s.accept('.') {
		s.digits()
	}
	if s.accept('e') || s.accept('E') {
		if !s.accept('+') {
			s.accept('-')
		}
		s.digits()
	}
}

func (s *scanner) digits() {
	start := s.at
	for s.at < len(s.data) && s.data[s.at]-'0' <= 9 {
		s.at++
	}
	if s.at == start {
		s.unexpected()
	}
}

// name passes the name of a member and its colon.
func (s *scanner) name() []byte {
	name := s.text()
	s.expect(':')
	return name
}

// plain marks the bytes that stand for themselves in a string.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

func plainPrefix[T string | []byte](text T) int {
	for i := range len(text) {
		if !plain[text[i]] {
			return i
		}
	}
	return len(text)
}

// text passes a string, and returns its content, which may be a part of the data.
func (s *scanner) text() []byte {
	s.expect('"')
	start := s.at
	s.at += plainPrefix(s.data[start:])
	// With no spare capacity, the first append copies it.
	content := s.data[start:s.at:s.at]
	for s.fault == nil && !s.accept('"') {
		switch {
		case s.accept('\\'):
			content = utf8.AppendRune(content, s.escape())
		case s.at == len(s.data) || s.data[s.at] < ' ':
			s.unexpected()
		default:
			r, size := utf8.DecodeRune(s.data[s.at:])
			content = utf8.AppendRune(content, r)
			s.at += size
		}
	}
	return content
}

// escape passes what follows a backslash.
func (s *scanner) escape() rune {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	for i := range len(letters) {
		if s.accept(letters[i]) {
			return rune(meanings[i])
		}
	}
	r := s.codeUnit()
	if after := s.at; utf16.IsSurrogate(r) && s.accept('\\') {
		if s.peek() == 'u' && s.at == after+1 {
			if pair := utf16.DecodeRune(r, s.codeUnit()); pair != utf8.RuneError || s.fault != nil {
				return pair
			}
		}
		s.at = after
	}
	return r
}

// codeUnit passes a u and four hex digits.
func (s *scanner) codeUnit() rune {
	const size = 4
	if s.accept('u') && len(s.data)-s.at >= size {
		if unit, err := strconv.ParseUint(string(s.data[s.at:s.at+size]), 16, 16); err == nil {
			s.at += size
			return rune(unit)
		}
	}
	s.unexpected()
	return utf8.RuneError
}
