package diff

import (
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/internal/text"
)

// classes are those that a report lists, in order.
var classes = []Class{Breaking, Additive, Wording}

// Text returns one line for each change, and a summary.
func (r Report) Text() string {
	var b strings.Builder
	for _, c := range r.Changes {
		place := strings.TrimSpace(c.Name + " " + c.Path)
		fmt.Fprintf(&b, "%-8s  %s %s: %s\n", c.Class, c.Section, text.Printable(place), c.Message)
	}
	if len(r.Changes) > 0 {
		b.WriteByte('\n')
	}
	return b.String() + r.summary() + "\n"
}

// Markdown returns the report as a comment for a pull request.
func (r Report) Markdown() string {
	var b strings.Builder
	b.WriteString("### MCP contract\n\n" + r.summary() + "\n")
	for _, class := range classes {
		changes := r.of(class)
		if len(changes) > 0 {
			fmt.Fprintf(&b, "\n#### %s%s\n\n", strings.ToUpper(class.String()[:1]), class.String()[1:])
		}
		for _, c := range changes {
			place := code(c.Name)
			if c.Path != "" {
				place += ", " + code(c.Path)
			}
			fmt.Fprintf(&b, "- %s %s: %s\n", c.Section, place, c.Message)
		}
	}
	return b.String()
}

// Summary is the form of a report that scripts read.
type Summary struct {
	Breaking int      `json:"breaking"`
	Additive int      `json:"additive"`
	Wording  int      `json:"wording"`
	Size     Size     `json:"size"`
	Changes  []Change `json:"changes"`
}

// JSON returns the report in the form that --json prints.
func (r Report) JSON() Summary {
	return Summary{r.Count(Breaking), r.Count(Additive), r.Count(Wording), r.Size, append([]Change{}, r.Changes...)}
}

func (r Report) summary() string {
	counts := "No changes."
	if len(r.Changes) > 0 {
		counts = fmt.Sprintf("%d breaking, %d additive, %d wording.", r.Count(Breaking), r.Count(Additive), r.Count(Wording))
	}
	before, after := r.Size.Old, r.Size.New
	switch before {
	case after:
		return fmt.Sprintf("%s Size: %d bytes, as before.", counts, after)
	case 0:
		return fmt.Sprintf("%s Size: 0 to %d bytes.", counts, after)
	}
	percent := 100 * float64(after-before) / float64(before)
	return fmt.Sprintf("%s Size: %d to %d bytes (%+d, %+.1f%%).", counts, before, after, after-before, percent)
}
