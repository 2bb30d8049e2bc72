package format

const (
	dateShape   = "9999-99-99"
	clockShape  = "99:99:99"
	offsetShape = "99:99"

	minutesPerDay = 24 * 60

	// roundsUp is the least fraction, 1 - 2^-48, at which Ajv, which reads the
	// seconds as a float64, sees second 59 as 60 and 60 as 61.
	roundsUp = "999999999999996447286321199499070644378662109375"
)

func isDateTime(text []byte) bool {
	n := len(dateShape)
	return len(text) > n && isDate(text[:n]) && (text[n] == 'T' || text[n] == 't') && isTime(text[n+1:])
}

func isDate(text []byte) bool {
	if !hasShape(text, dateShape) {
		return false
	}
	year, month, day := decimal(text[:4]), decimal(text[5:7]), decimal(text[8:])
	return 1 <= month && month <= 12 && 1 <= day && day <= daysIn(year, month)
}

func daysIn(year, month int) int {
	switch month {
	case 2:
		if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
			return 29
		}
		return 28
	case 4, 6, 9, 11:
		return 30
	}
	return 31
}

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
