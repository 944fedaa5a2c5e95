// Package plural words a number of things.
package plural

import "strconv"

// Of reads like "1 shot" or "2 shots".
func Of(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
