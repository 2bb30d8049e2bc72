package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/text"
)

// Report is the outcome of a run. Its JSON form is that of mcpgen lint --json.
type Report struct {
	Findings []Finding `json:"findings"`
	Tools    []Size    `json:"tools"`
	Total    Size      `json:"total"`
}

// Size measures a tool, or the list, as compact JSON. Tokens are an estimate.
type Size struct {
	Name   string `json:"name,omitempty"`
	Bytes  int    `json:"bytes"`
	Tokens int    `json:"tokens"`
}

// Finding is one construct at one place.
type Finding struct {
	diag.Position
	Tool     string         `json:"tool,omitempty"` // "" for the list as a whole
	Path     string         `json:"path,omitempty"` // a JSON pointer into the tool as it is served
	Rule     string         `json:"rule"`
	Severity hosts.Severity `json:"severity"` // the worst of the effects
	Message  string         `json:"message"`
	Effects  []Effect       `json:"effects"`
	Fix      string         `json:"fix"`

	solvedBy []string // profiles
	obstacle string   // why a profile does not solve it
}

// Effect is what some hosts do about a finding.
type Effect struct {
	Hosts    []string       `json:"hosts"`
	Severity hosts.Severity `json:"severity"`
	Happens  string         `json:"happens"`
}

// Count returns the number of findings of a severity.
func (r *Report) Count(severity hosts.Severity) int {
	n := 0
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// findings collects one rule's findings, with one finding for all the hosts that a spot affects.
type findings struct {
	list   []*Finding
	bySpot map[spot]*Finding
}

func (fs *findings) add(rule hosts.Rule, s spot, effect hosts.Effect, host hosts.Host) *Finding {
	f := fs.bySpot[s]
	if f == nil {
		if fs.bySpot == nil {
			fs.bySpot = map[spot]*Finding{}
		}
		f = &Finding{Path: s.path, Rule: rule.ID, Message: s.message, Fix: plain(rule.Fix)}
		fs.list, fs.bySpot[s] = append(fs.list, f), f
	}
	f.Severity = max(f.Severity, effect.Severity)
	happens := plain(effect.Happens)
	i := slices.IndexFunc(f.Effects, func(e Effect) bool { return e.Happens == happens && e.Severity == effect.Severity })
	if i < 0 {
		i, f.Effects = len(f.Effects), append(f.Effects, Effect{Severity: effect.Severity, Happens: happens})
	}
	if !slices.Contains(f.Effects[i].Hosts, host.ID) {
		f.Effects[i].Hosts = append(f.Effects[i].Hosts, host.ID)
	}
	return f
}

// plain takes the Markdown out of the host table's text.
func plain(text string) string { return strings.ReplaceAll(text, "`", "") }

// considerProfile records whether serving another profile would solve the finding.
func (f *Finding) considerProfile(other *form, rule string, side hosts.Side) {
	switch {
	case len(other.spots(rule, side)) > 0 && other.fallback != "":
		f.obstacle = other.profile + " cannot express this tool (" + other.fallback + ")"
	case len(other.spots(rule, side)) == 0 && !slices.Contains(f.solvedBy, other.profile):
		f.solvedBy = append(f.solvedBy, other.profile)
	}
}

func (f Finding) subject() string {
	if f.Tool == "" && f.Path == "" {
		return f.Message
	}
	return strings.TrimSpace("tool "+cmp.Or(f.Tool, `""`)+" "+f.Path) + ": " + f.Message
}

func (e Effect) String() string {
	if len(e.Hosts) > 4 {
		return "every host: " + e.Happens
	}
	return strings.Join(e.Hosts, ", ") + ": " + e.Happens
}

// sentence gives the finding on one line.
func (f Finding) sentence() string {
	var effects []string
	for _, e := range f.Effects {
		effects = append(effects, e.String())
	}
	if len(effects) == 0 {
		return text.Printable(f.subject() + "; " + f.Fix)
	}
	return text.Printable(fmt.Sprintf("%s (%s); %s, or add nolint=%s", f.subject(), strings.Join(effects, "; "), f.Fix, f.Rule))
}

// Text formats the findings whose severity is least or higher. If several have the same effects and
// fix, it prints those only for the first.
func (r *Report) Text(least hosts.Severity) string {
	var b strings.Builder
	explained := map[string]bool{}
	for _, f := range r.Findings {
		if f.Severity < least {
			continue
		}
		first, explanation, _ := strings.Cut(f.String(), "\n")
		b.WriteString(first + "\n")
		if key := f.Rule + explanation; !explained[key] {
			explained[key] = true
			b.WriteString(explanation + "\n")
		}
	}
	return b.String()
}

// String gives the finding as a compiler would, with its effects and fix on the lines below.
func (f Finding) String() string {
	first := fmt.Sprintf("%s: %s [%s]", f.Severity, f.subject(), f.Rule)
	if place := f.Position.String(); place != "" {
		first = place + ": " + first
	}
	lines := []string{text.Printable(first)}
	for _, e := range f.Effects {
		lines = append(lines, e.String())
	}
	return strings.Join(append(lines, "fix: "+text.Printable(f.Fix)), "\n    ")
}
