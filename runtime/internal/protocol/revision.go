// Package protocol lists the revisions of MCP and the features that each one has.
package protocol

// Revision is a revision of the protocol. Outside this package, use
// [Revision.Has] to decide what to do; do not compare revisions.
type Revision uint8

// The revisions, oldest first.
const (
	Unknown Revision = iota
	v20241105
	v20250326
	v20250618
	v20251125
	v20260728
	revisionCount

	// Latest is the newest revision.
	Latest = revisionCount - 1
	// WithoutHeader is what the protocol says to assume of an HTTP request that names no revision.
	WithoutHeader = v20250326
)

var revisionNames = [revisionCount]string{
	v20241105: "2024-11-05",
	v20250326: "2025-03-26",
	v20250618: "2025-06-18",
	v20251125: "2025-11-25",
	v20260728: "2026-07-28",
}

// String returns the revision's date, or "" for Unknown.
func (r Revision) String() string { return revisionNames[r] }

// ParseRevision returns the revision with this date, or Unknown.
func ParseRevision[T string | []byte](name T) Revision {
	for r := Latest; r > Unknown; r-- {
		if string(name) == revisionNames[r] {
			return r
		}
	}
	return Unknown
}

// Negotiate returns the revision of a session whose client asked for name:
// that revision if it has sessions, and otherwise the newest one that does.
func Negotiate(name string) Revision {
	if r := ParseRevision(name); r.Has(Sessions) {
		return r
	}
	return Sessions.Last()
}

// Supported returns the dates of all revisions, newest first.
func Supported() []string {
	var names []string
	for r := Latest; r > Unknown; r-- {
		names = append(names, r.String())
	}
	return names
}
