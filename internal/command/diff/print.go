package diff

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/text"
)

// Text returns one line for each change, and a summary.
func (r Report) Text() string {
	var b strings.Builder
	for _, c := range r.Changes {
		label := c.Class.String()
		if c.Accepted {
			label = acceptedLabel
		}
		fmt.Fprintf(&b, "%-8s  %s\n", label, c.text())
	}
	if len(r.Changes) > 0 {
		b.WriteByte('\n')
	}
	return b.String() + r.summary() + "\n"
}

// acceptedLabel replaces the class of an accepted change in the text format.
const acceptedLabel = "accepted"

func (c Change) text() string {
	return fmt.Sprintf("%s %s: %s", c.Section, text.Printable(strings.TrimSpace(c.Name+" "+c.Path)), c.Message)
}

func (c Change) markdown() string {
	place := code(c.Name)
	if c.Path != "" {
		place += ", " + code(c.Path)
	}
	return fmt.Sprintf("%s %s: %s", c.Section, place, c.Message)
}

// headings are the sections of the Markdown format, in order.
var headings = []string{"Breaking", "Weaker access", "Additive", "Wording", "Accepted"}

func (c Change) heading() string {
	switch {
	case c.Accepted:
		return "Accepted"
	case c.WeakerAccess:
		return "Weaker access"
	}
	name := c.Class.String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// Markdown returns the report as a comment for a pull request.
func (r Report) Markdown() string {
	var b strings.Builder
	b.WriteString("### MCP contract\n\n" + r.summary() + "\n")
	for _, heading := range headings {
		changes := r.filter(func(c Change) bool { return c.heading() == heading })
		if len(changes) > 0 {
			fmt.Fprintf(&b, "\n#### %s\n\n", heading)
		}
		for _, c := range changes {
			fmt.Fprintf(&b, "- %s\n", c.markdown())
		}
	}
	return b.String()
}

// Summary is the form of a report that scripts read. An accepted change is
// counted in Accepted, and not in its class.
type Summary struct {
	Breaking     int      `json:"breaking"`
	Additive     int      `json:"additive"`
	Wording      int      `json:"wording"`
	Accepted     int      `json:"accepted"`
	WeakerAccess int      `json:"weakerAccess"`
	Size         Size     `json:"size"`
	Changes      []Change `json:"changes"`
}

// JSON returns the report in the form that --json prints.
func (r Report) JSON() Summary {
	return Summary{
		Breaking:     r.Count(Breaking),
		Additive:     r.Count(Additive),
		Wording:      r.Count(Wording),
		Accepted:     len(r.filter(func(c Change) bool { return c.Accepted })),
		WeakerAccess: len(r.filter(func(c Change) bool { return c.WeakerAccess })),
		Size:         r.Size,
		Changes:      append([]Change{}, r.Changes...),
	}
}

// summaryLine matches the start of what summary returns.
var summaryLine = regexp.MustCompile(`^(No changes\.|\d+ breaking, \d+ additive, )`)

func (r Report) summary() string {
	if len(r.Changes) == 0 {
		return "No changes. " + r.Size.sentence()
	}
	s := r.JSON()
	counts := fmt.Sprintf("%d breaking, %d additive, %d wording", s.Breaking, s.Additive, s.Wording)
	if s.Accepted > 0 {
		counts += fmt.Sprintf(", %d accepted", s.Accepted)
	}
	if s.WeakerAccess > 0 {
		counts += fmt.Sprintf("; %d with weaker access", s.WeakerAccess)
	}
	return counts + ". " + r.Size.sentence()
}

func (s Size) sentence() string {
	before, after := s.Old, s.New
	switch before {
	case after:
		return fmt.Sprintf("Size: %d bytes, as before.", after)
	case 0:
		return fmt.Sprintf("Size: 0 to %d bytes.", after)
	}
	percent := 100 * float64(after-before) / float64(before)
	return fmt.Sprintf("Size: %d to %d bytes (%+d, %+.1f%%).", before, after, after-before, percent)
}
