package format

import "time"

const (
	clockShape  = "99:99:99"
	offsetShape = "99:99"

	minutesPerDay = 24 * 60

	// roundsUp is the digits of 1 - 2^-48. Ajv reads the seconds as a float64, so
	// from this fraction on it rounds second 59 up to 60, and 60 up to 61.
	roundsUp = "999999999999996447286321199499070644378662109375"
)

func isDateTime(text []byte) bool {
	n := len(time.DateOnly)
	return len(text) > n && isDate(text[:n]) && (text[n] == 'T' || text[n] == 't') && isTime(text[n+1:])
}

func isDate(text []byte) bool {
	_, err := time.Parse(time.DateOnly, asString(text))
	return err == nil
}

// isTime does not use package time, which refuses leap seconds and accepts an offset of 24 hours.
func isTime(text []byte) bool {
	n := len(clockShape)
	if len(text) <= n || !hasShape(text[:n], clockShape) {
		return false
	}
	second, zone := decimal(text[6:n]), text[n:]
	if zone[0] == '.' {
		fraction := zone[1 : 1+span(zone[1:], isDigit)]
		if len(fraction) == 0 {
			return false
		}
		if string(fraction) >= roundsUp {
			second++
		}
		zone = zone[1+len(fraction):]
	}
	local, localOK := minutes(text[:len(offsetShape)])
	offset, offsetOK := zoneOffset(zone)
	if !localOK || !offsetOK {
		return false
	}
	lastMinuteOfUTCDay := (local-offset+1)%minutesPerDay == 0
	return second < 60 || second == 60 && lastMinuteOfUTCDay
}

// zoneOffset reads Z, +hh:mm or -hh:mm as minutes east of UTC.
func zoneOffset(zone []byte) (int, bool) {
	if len(zone) == 0 {
		return 0, false
	}
	switch zone[0] {
	case 'Z', 'z':
		return 0, len(zone) == 1
	case '+':
		return minutes(zone[1:])
	case '-':
		west, ok := minutes(zone[1:])
		return -west, ok
	}
	return 0, false
}

// minutes reads hh:mm.
func minutes(text []byte) (int, bool) {
	if !hasShape(text, offsetShape) {
		return 0, false
	}
	hour, minute := decimal(text[:2]), decimal(text[3:])
	return hour*60 + minute, hour < 24 && minute < 60
}
