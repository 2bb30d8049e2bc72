package parse

import (
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

// tagAdvice collects the argument fields whose tags probably mean more than
// this package's keys make of them, for one warning of each kind.
type tagAdvice struct {
	ignoredRules   []site // with validator tags, which no structtags= asks for
	untagged       []site // required although their invopop tags do not say so
	taggedRequired bool   // some field is required by its invopop tag
}

// adviseOnTags looks at a field of holder that arguments reach at s.
func (p *parser) adviseOnTags(holder *model.Type, field *model.Field, s site) {
	known := p.fields[field]
	if known.ignoredRules && !holder.Validate {
		p.advice.ignoredRules = append(p.advice.ignoredRules, s)
	}
	switch {
	case !known.invopop:
	case known.stated:
		p.advice.taggedRequired = p.advice.taggedRequired || field.Required
	case field.Required && known.validation == nil && p.defaults().Get("required") == nil:
		p.advice.untagged = append(p.advice.untagged, s)
	}
	// A Validate method is where a struct checks what a schema cannot, so it ends the warning.
	if v := known.validation; v != nil && v.unenforced != nil && !holder.Validate {
		p.diags.Warnf(s.pos, "%s: a JSON Schema cannot say %q of this field, so it is not enforced; "+
			"check it in the handler, or in a Validate method of %s",
			s.path, strings.Join(v.unenforced, ","), p.nameOf(holder))
	}
}

func (p *parser) warnOfTags() {
	if sites := p.advice.ignoredRules; sites != nil {
		p.diags.Warnf(sites[0].pos, "%s has a validate or binding tag, which is not enforced%s; "+
			"add //mcp:package structtags=validator to enforce these tags, or structtags=gosdk to leave them",
			sites[0].path, andOthers(len(sites)-1))
	}
	if sites := p.advice.untagged; sites != nil && p.advice.taggedRequired {
		p.diags.Warnf(sites[0].pos, "%s is required because it has no omitempty, although its tag does not say required%s; "+
			"add //mcp:package required=tag to require only the fields that say so, or required=json to keep this",
			sites[0].path, andOthers(len(sites)-1))
	}
}

func andOthers(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return " (one more field is like it)"
	}
	return fmt.Sprintf(" (%d more fields are like it)", count)
}
