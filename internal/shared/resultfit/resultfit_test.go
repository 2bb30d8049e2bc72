package resultfit

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int{
		"40000": 40000, "40KiB": 40960, "40 kib": 40960, "40KB": 40000, "2MiB": 2 << 20, "1mb": 1_000_000, "7B": 7,
		"": 0, "0": 0, "-1": 0, "KiB": 0, "40K": 0, "1.5MiB": 0, "2048MiB": 0, "1GiB": 0, "99999999999999999999": 0,
	} {
		if got, ok := ParseSize(text); got != want || ok != (want > 0) {
			t.Errorf("ParseSize(%q) = %d, %t; want %d", text, got, ok, want)
		}
	}
}
