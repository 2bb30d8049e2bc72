package testenv

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCheckRepeatsItsDraws(t *testing.T) {
	var runs [2][]int
	for i := range runs {
		Check(t, func(t *rapid.T) { runs[i] = append(runs[i], rapid.Int().Draw(t, "n")) })
	}
	if len(runs[0]) == 0 || !slices.Equal(runs[0], runs[1]) {
		t.Errorf("drew %v, and then %v", runs[0], runs[1])
	}
}
