// Package report presents results to people.
package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Text makes a user's text safe for one line of a terminal. Characters that would move the cursor,
// start an escape sequence or reorder the line are written as escapes.
func Text(s string) string {
	var safe strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// FirstLine shortens an error that may hold a stack trace.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return line
}
