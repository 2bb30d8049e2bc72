// Package lint reports what each host would refuse or drop from a server's tools. The table in package
// hosts says what a host does with a construct, and how that is known. This package finds the
// constructs.
package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
)

// Options choose what is checked. The zero value checks every host but the strict modes.
type Options struct {
	// Hosts are IDs from the host table, or "portable" for every host that the default profile is meant for.
	Hosts []string
	// Profile, if set, is the profile that every host gets. Otherwise each host gets its best profile
	// among those that were generated, and a tool that mcpgen did not generate is checked as it is.
	Profile  string
	Silenced []string
	MaxBytes int // of the whole list; 0 is no limit
}

// Rules that do not come from the host table.
const (
	ruleMaxBytes       = "max-bytes"
	ruleDuplicate      = "duplicate-name"
	ruleUnknown        = "unknown-rule"
	ruleLargeOutput    = "large-output"
	ruleUnboundedList  = "unbounded-list"
	ruleProjectionSize = "projection-size"
)

func ruleNames() []string {
	names := []string{ruleMaxBytes, ruleDuplicate, ruleLargeOutput, ruleUnboundedList, ruleProjectionSize}
	for _, rule := range hosts.Rules() {
		names = append(names, rule.ID)
	}
	return names
}

// hostNames returns the values that Options.Hosts accepts.
func hostNames() []string {
	names := []string{projection.Portable}
	for _, host := range hosts.All() {
		names = append(names, host.ID)
	}
	return names
}

// Validate returns an error, with a suggestion, for an unknown host, rule or profile.
func (o Options) Validate() error {
	for _, host := range o.Hosts {
		if !slices.Contains(hostNames(), host) {
			return fmt.Errorf("unknown host %q; %s", host, diag.Suggest(host, hostNames()))
		}
	}
	for _, rule := range o.Silenced {
		if !slices.Contains(ruleNames(), rule) {
			return fmt.Errorf("unknown rule %q; %s", rule, diag.Suggest(rule, ruleNames()))
		}
	}
	if o.MaxBytes < 0 {
		return fmt.Errorf("the limit on bytes is %d; give a positive number", o.MaxBytes)
	}
	return projection.CheckProfile(cmp.Or(o.Profile, projection.Exact))
}

// Run checks a contract's tools. Its only error is that of [Options.Validate].
func Run(c *contract.Contract, opts Options) (*Report, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	return run(c, opts), nil
}

// Breaking returns a warning for each error in a host that the default profile is meant for.
func Breaking(c *contract.Contract) diag.List {
	opts := Options{Hosts: []string{projection.Portable}}
	// Two packages may be two servers, which are free to use the same tool name.
	opts.Silenced = []string{ruleDuplicate}
	var list diag.List
	for _, f := range run(c, opts).Findings {
		if f.Severity == hosts.Error {
			list.Warnf(f.Position, "%s", f.sentence())
		}
	}
	return list
}

type linter struct {
	Options
	rules  []hosts.Rule
	hosts  []hosts.Host
	report Report
}

func run(c *contract.Contract, opts Options) *Report {
	l := &linter{Options: opts, rules: hosts.Rules(), hosts: chooseHosts(c, opts)}
	l.report = Report{Findings: []Finding{}, Tools: []Size{}}
	tools := make([]*tool, len(c.Tools))
	for i, entry := range c.Tools {
		tools[i] = &tool{Entry: entry, forms: map[string]*form{}}
		l.checkTool(tools[i])
		l.checkSizes(tools[i])
	}
	l.checkSilenced(tools)
	l.checkList(tools)
	l.measure(tools)
	return &l.report
}

// chooseHosts returns the hosts to check. It includes a strict mode only if that host or its profile
// was asked for.
func chooseHosts(c *contract.Contract, opts Options) []hosts.Host {
	return slices.DeleteFunc(hosts.All(), func(host hosts.Host) bool {
		if len(opts.Hosts) > 0 {
			inGroup := host.Profile == projection.Portable && slices.Contains(opts.Hosts, projection.Portable)
			return !inGroup && !slices.Contains(opts.Hosts, host.ID)
		}
		if opts.Profile != "" {
			return host.Profile != opts.Profile && (host.OptIn || isSpecialised(opts.Profile))
		}
		return host.OptIn && !slices.ContainsFunc(c.Tools, func(e contract.Entry) bool {
			return slices.Contains(e.Profiles, host.Profile)
		})
	})
}

// isSpecialised reports whether a profile is meant only for particular hosts.
func isSpecialised(profile string) bool {
	return profile != projection.Exact && profile != projection.Draft07 && profile != projection.Portable
}

// tool is an entry, with a cache of its forms by profile.
type tool struct {
	contract.Entry
	forms map[string]*form
}

func (t *tool) generated() bool { return len(t.Profiles) > 0 }

// as returns the tool under a profile, which must exist.
func (t *tool) as(profile string) *form {
	if t.forms[profile] == nil {
		projected, fallback, _ := projection.ProjectTool(profile, t.JSON)
		t.forms[profile] = newForm(t, profile, projected, fallback)
	}
	return t.forms[profile]
}

// served returns the form that a host with the given best profile gets.
func (l *linter) served(t *tool, best string) *form {
	switch {
	case l.Profile != "":
		return t.as(l.Profile)
	case !t.generated():
		return t.as(projection.Exact)
	case slices.Contains(t.Profiles, best):
		return t.as(best)
	}
	return t.as(projection.Portable)
}

// affected calls visit for each effect of a rule on each chosen host.
func (l *linter) affected(rule hosts.Rule, visit func(hosts.Effect, hosts.Host)) {
	if slices.Contains(l.Silenced, rule.ID) {
		return
	}
	for _, effect := range rule.Effects {
		ids := strings.Fields(effect.Hosts)
		for _, host := range l.hosts {
			if len(ids) == 0 || slices.Contains(ids, host.ID) {
				visit(effect, host)
			}
		}
	}
}

func (l *linter) checkTool(t *tool) {
	for _, rule := range l.rules {
		if toolChecks[rule.ID] == nil || slices.Contains(t.Silenced, rule.ID) {
			continue
		}
		var found findings
		l.affected(rule, func(effect hosts.Effect, host hosts.Host) {
			served := l.served(t, host.Profile)
			for _, s := range served.spots(rule.ID, effect.Side) {
				f := found.add(rule, s, effect, host)
				f.Tool, f.Position = t.Name(), t.place(s.path)
				if served.profile != host.Profile {
					f.considerProfile(t.as(host.Profile), rule.ID, effect.Side)
				}
			}
		})
		for _, f := range found.list {
			f.Fix = l.fix(t, f)
			l.report.Findings = append(l.report.Findings, *f)
		}
	}
}

// fix returns the advice for a finding. It names the profiles that would solve it, if there are any.
func (l *linter) fix(t *tool, f *Finding) string {
	switch profiles := strings.Join(f.solvedBy, ","); {
	case len(f.solvedBy) == 0 && f.obstacle != "":
		return f.Fix + "; " + f.obstacle
	case len(f.solvedBy) == 0:
		return f.Fix
	case l.Profile != "":
		return "serve the profile " + strings.Join(f.solvedBy, " or ")
	case t.generated():
		return "generate a profile for these hosts (" + howToGenerate(t.Pos, profiles) + "), and serve it to them"
	}
	return f.Fix + "; mcpgen project --profile " + f.solvedBy[0] + " shows how"
}

func howToGenerate(pos diag.Position, profiles string) string {
	if strings.HasSuffix(strings.ToLower(pos.File), ".toml") {
		return "//mcp:package profiles=" + profiles + ", or mcpserve's --profile"
	}
	return "//mcp:package profiles=" + profiles
}

// place returns the source position of the innermost field that contains a path into a projected tool.
func (t *tool) place(path string) diag.Position {
	for len(t.Places) > 0 && path != "" {
		for _, exact := range []string{path, strings.ReplaceAll(path, "/anyOf/", "/oneOf/")} {
			if pos, ok := t.Places[exact]; ok {
				return pos
			}
		}
		path = path[:strings.LastIndexByte(path, '/')]
	}
	return t.Pos
}

// checkSilenced reports each unknown rule once, since a package's nolint reaches all of its tools.
func (l *linter) checkSilenced(tools []*tool) {
	seen := schemadoc.SetOf(ruleNames())
	for _, t := range tools {
		for _, name := range t.Silenced {
			if !seen[name] {
				seen[name] = true
				l.own(t, Finding{
					Rule: ruleUnknown, Severity: hosts.Error,
					Message: fmt.Sprintf("nolint names the unknown rule %q", name),
					Fix:     diag.Suggest(name, ruleNames()),
				})
			}
		}
	}
}

// own reports a finding under a rule that is not in the host table. t is nil
// if the finding is about the whole list.
func (l *linter) own(t *tool, f Finding) {
	if slices.Contains(l.Silenced, f.Rule) || t != nil && slices.Contains(t.Silenced, f.Rule) {
		return
	}
	if t != nil {
		f.Tool, f.Position = t.Name(), t.place(f.Path)
	}
	f.Effects = []Effect{}
	l.report.Findings = append(l.report.Findings, f)
}

// bytesPerToken is the usual rule of thumb. No tokenizer is run.
const bytesPerToken = 4

func sizeOf(name string, bytes int) Size {
	return Size{Name: name, Bytes: bytes, Tokens: (bytes + bytesPerToken - 1) / bytesPerToken}
}

// measure sizes the list as it is served by default, or to the only chosen host.
func (l *linter) measure(tools []*tool) {
	best := projection.Portable
	if len(l.hosts) == 1 {
		best = l.hosts[0].Profile
	}
	list := jsontree.NewArray()
	for _, t := range tools {
		listed := contract.Listed(l.served(t, best).json)
		list.Append(listed)
		l.report.Tools = append(l.report.Tools, sizeOf(t.Name(), len(listed.String())))
	}
	l.report.Total = sizeOf("", len(list.String()))
	if l.MaxBytes > 0 && l.report.Total.Bytes > l.MaxBytes {
		l.own(nil, Finding{
			Rule: ruleMaxBytes, Severity: hosts.Error,
			Message: fmt.Sprintf("the list takes %d bytes, over the limit of %d", l.report.Total.Bytes, l.MaxBytes),
			Fix:     "shorten the largest tools, or serve fewer at a time",
		})
	}
}
