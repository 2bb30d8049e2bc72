package diag

import "strings"

// Suggest returns the fix for a word that is not one of the choices: "did you
// mean x?" if it is close to one, or else "use one of x, y, z".
func Suggest(word string, choices []string) string {
	return SuggestOr(word, choices, "use one of "+strings.Join(choices, ", "))
}

// SuggestOr is Suggest with other advice for a word that is close to no choice.
func SuggestOr(word string, choices []string, otherwise string) string {
	if closest := Closest(word, choices); closest != "" {
		return DidYouMean(closest)
	}
	return otherwise
}

// DidYouMean returns the fix for a misspelling of the given word.
func DidYouMean(word string) string { return "did you mean " + word + "?" }

// Closest returns the candidate that word most likely misspells, or "" if none is near.
func Closest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	best, bestDistance := "", min(len(typed)/3+1, 3)+1
	for _, candidate := range candidates {
		wanted := []rune(strings.ToLower(candidate))
		if gap := len(typed) - len(wanted); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if d := editDistance(typed, wanted); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// editDistance counts swapping two adjacent letters as one edit, since it is a common typing mistake.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
