package main

import "fmt"

// conclude prints a result as JSON or as text, and returns the exit code that it calls for.
func (a *app) conclude(value any, text string, complete, differs bool) (err error) {
	if a.json {
		err = printJSON(value)
	} else {
		_, err = fmt.Print(text)
	}
	switch {
	case err != nil:
		return err
	case !complete:
		return errIncomplete
	case differs:
		return errDifferences
	}
	return nil
}
