package importer

import (
	"slices"
	"strings"
)

// integerWords end the names of properties that hold whole numbers, such as issue_id and perPage.
var integerWords = strings.Fields("id page number index offset limit count line")

func namesInteger(property string) bool {
	parts := words(property)
	if len(parts) == 0 {
		return false
	}
	last := strings.TrimSuffix(parts[len(parts)-1], "s")
	return slices.Contains(integerWords, last) || slices.Contains(parts, "page") && last == "size"
}

// adviseIntegers reports the arguments that are numbers in the schema, but look like integers.
// They stay float64, since int would refuse calls that are valid today.
func (e *entry) adviseIntegers() {
	if len(e.likelyIntegers) > 0 {
		e.Notes = append(e.Notes, Note{
			Entry: e.label, Path: strings.Join(e.likelyIntegers, ", "), Advice: true,
			Message: `"number" became float64, which accepts 7.9; use int if only whole numbers make sense`,
		})
	}
}
