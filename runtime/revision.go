package runtime

// revision is a revision of the protocol. Later ones are greater.
type revision uint8

const (
	revisionUnknown revision = iota
	revision20241105
	revision20250326
	revision20250618
	revision20251125
	revision20260728
	revisionCount

	// lastWithSessions is the last revision that begins with initialize.
	lastWithSessions = revision20251125
	latest           = revision20260728
)

func (r revision) String() string {
	return [revisionCount]string{"", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}[r]
}

func parseRevision[T string | []byte](name T) revision {
	for r := latest; r > revisionUnknown; r-- {
		if string(name) == r.String() {
			return r
		}
	}
	return revisionUnknown
}

// stateless reports whether each request carries its own revision and capabilities.
func (r revision) stateless() bool { return r > lastWithSessions }

func (r revision) hasSessions() bool { return r != revisionUnknown && !r.stateless() }

func appendRevisions(dst []byte) []byte {
	dst = append(dst, '[')
	for r := latest; r > revisionUnknown; r-- {
		dst = appendString(comma(dst), r.String())
	}
	return append(dst, ']')
}
