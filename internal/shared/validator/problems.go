package validator

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const maxProblems = 10

// hasAlternatives reports whether failure is an anyOf or a oneOf of which no alternative fits.
func hasAlternatives(failure *jsonschema.ValidationError) bool {
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		return len(failure.Causes) > 0
	}
	return false
}

// causes returns the innermost reasons for a failure. Of several alternatives, it
// follows the one that the caller most likely meant.
func causes(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if _, isKey := failure.ErrorKind.(*kind.PropertyNames); isKey || len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	var groups [][]*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		groups = append(groups, causes(cause))
	}
	if !hasAlternatives(failure) {
		return slices.Concat(groups...)
	}
	depth := len(failure.InstanceLocation)
	return slices.MinFunc(groups, func(a, b []*jsonschema.ValidationError) int {
		return distance(a, depth) - distance(b, depth)
	})
}

// distance scores how badly a value at some depth fits an alternative. The wrong
// type counts most, and then the wrong constant in a property, which is probably
// a discriminator.
func distance(problems []*jsonschema.ValidationError, depth int) (score int) {
	for _, problem := range problems {
		score++
		switch problem.ErrorKind.(type) {
		case *kind.Type:
			if len(problem.InstanceLocation) == depth {
				score += 1000
			}
		case *kind.Const, *kind.Enum:
			if len(problem.InstanceLocation) == depth+1 {
				score += 100
			}
		}
	}
	return score
}

var plainKey = regexp.MustCompile(`^[\pL\d_-]{1,60}$`)

// describe returns a line for each of the first problems: the JSON path, and what is wrong there.
func describe(root string, value any, problems []*jsonschema.ValidationError) []string {
	// The library visits an object's members in random order.
	slices.SortStableFunc(problems, func(a, b *jsonschema.ValidationError) int {
		return slices.Compare(a.InstanceLocation, b.InstanceLocation)
	})
	printer := message.NewPrinter(language.English)
	var lines []string
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		path, at := root, value
		for _, key := range problem.InstanceLocation {
			switch _, inArray := at.([]any); {
			case inArray:
				path += "[" + key + "]"
			case plainKey.MatchString(key):
				path += "." + key
			default:
				path += fmt.Sprintf("[%.60q]", key)
			}
			at = child(at, key)
		}
		if unknown, ok := problem.ErrorKind.(*kind.AdditionalProperties); ok {
			slices.Sort(unknown.Properties)
		}
		// Some messages repeat the caller's value, which may be long.
		lines = append(lines, fmt.Sprintf("%s: %.500s", path, problem.ErrorKind.LocalizedString(printer)))
	}
	return lines
}

func child(parent any, key string) any {
	if array, ok := parent.([]any); ok {
		i, _ := strconv.Atoi(key)
		return array[i]
	}
	object, _ := parent.(map[string]any)
	return object[key]
}

type member struct {
	object map[string]any
	key    string
}

// refusedNulls returns the null properties that cause a failure. ok is false if it also has another cause.
func refusedNulls(root any, failure *jsonschema.ValidationError) (nulls []member, ok bool) {
	if len(failure.Causes) == 0 {
		return nullsAt(root, failure)
	}
	for _, cause := range failure.Causes {
		found, ok := refusedNulls(root, cause)
		switch {
		case ok && hasAlternatives(failure):
			return found, true
		case !ok && !hasAlternatives(failure):
			return nil, false
		}
		nulls = append(nulls, found...)
	}
	return nulls, !hasAlternatives(failure)
}

// nullsAt is refusedNulls for a failure with no inner causes.
func nullsAt(root any, failure *jsonschema.ValidationError) (nulls []member, ok bool) {
	path := failure.InstanceLocation
	var keys []string
	if unknown, ok := failure.ErrorKind.(*kind.AdditionalProperties); ok {
		keys = unknown.Properties
	} else if len(path) > 0 {
		path, keys = path[:len(path)-1], path[len(path)-1:]
	}
	for _, key := range path {
		root = child(root, key)
	}
	object, _ := root.(map[string]any)
	for _, key := range keys {
		if value, present := object[key]; !present || value != nil {
			return nil, false
		}
		nulls = append(nulls, member{object, key})
	}
	return nulls, len(nulls) > 0
}
