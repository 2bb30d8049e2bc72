// Package projection rewrites JSON Schemas into the forms that hosts accept.
//
// A profile is a list of small rules. They work on any JSON Schema, never change how a value is
// encoded, and never fetch anything.
package projection

import (
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// The profiles.
const (
	Exact           = "exact"
	Draft07         = "draft07"
	Portable        = "portable"
	Basic           = "basic"
	Gemini          = "gemini"
	OpenAIStrict    = "openai-strict"
	AnthropicStrict = "anthropic-strict"
)

// Result is a tool's schemas under one profile.
type Result struct {
	Input, Output *jsontree.Value
	// Fallback is the reason why the profile cannot express the input, or "" if it can. If it is set,
	// Input is the portable schema.
	Fallback string
}

// Node is a schema together with its location in a document.
type Node = schemadoc.Node

// A rule rewrites a document in place.
type rule func(*document)

// base holds the first rules of a profile. Most profiles have the same base.
type base struct{ input, output []rule }

type profile struct {
	name string
	base *base
	// subset rules run on the result of the input rules. If they cannot express the schema, that
	// result is served instead.
	subset []rule
}

var (
	portableInput = []rule{
		inlineRefs, everywhere(dropDialect), modernTuples, everywhere(modernBounds), each(dropUnevaluated),
		each(modernNulls), each(dropImpossibleBranches), mergeAllOf, flattenRoot,
		each(dropForbiddenProperties), everywhere(objectProperty), each(constToEnum), each(oneOfToAnyOf),
		each(itemsOnArrays), each(explicitTypes), each(splitTypes), each(itemsOnArrays),
		each(inclusiveIntegerBounds), each(plainPatterns), tupleRule,
	}
	// Without $schema, clients read an output as 2020-12, so older dialects are converted.
	portableOutput = []rule{
		everywhere(dropDialect), modernTuples, everywhere(modernBounds), everywhere(objectProperty), tupleRule,
	}

	portableBase = &base{portableInput, portableOutput}

	profiles = []profile{
		{name: Exact, base: &base{}},
		{name: Draft07, base: &base{input: []rule{tupleRule}, output: []rule{tupleRule}}},
		{name: Portable, base: portableBase},
		subsetProfile(Basic, refuse(references), each(basicSubset.restrict)),
		subsetProfile(Gemini, refuse(references), refuse(anyValues), each(dropHeader), each(modernNulls), bareAnyOf,
			each(inclusiveBounds), each(geminiSubset.restrict), each(annotateNonNullBranch)),
		subsetProfile(OpenAIStrict, bareAnyOf, refuse(unresolvedReferences),
			refuse(maps), refuse(anyValues), refuse(optionalNulls),
			each(openAISubset.restrict), each(closeObjects), each(requireAll), each(bareRefs)),
		subsetProfile(AnthropicStrict, refuse(references), bareAnyOf, refuse(maps), refuse(anyValues),
			each(anthropicSubset.restrict), each(closeObjects)),
	}
)

// subsetProfile makes a profile for hosts that support only a subset of JSON Schema. It first drops
// "not", "if" and the like. The portable rules then run again, because they skip any schema that those
// keywords use.
func subsetProfile(name string, rules ...rule) profile {
	simplify := []rule{each(absorbAllOf), each(dropOtherTypesKeywords), each(tuplesToLists)}
	all := slices.Concat([]rule{each(dropConditions)}, portableInput, simplify, rules)
	return profile{name, portableBase, all}
}

// Profiles returns the names of the profiles.
func Profiles() []string {
	names := make([]string, len(profiles))
	for i, p := range profiles {
		names[i] = p.name
	}
	return names
}

// CheckProfile returns an error, with a suggestion, if there is no such profile.
func CheckProfile(name string) error {
	if slices.Contains(Profiles(), name) {
		return nil
	}
	return fmt.Errorf("unknown profile %q; %s", name, diag.Suggest(name, Profiles()))
}

// Project returns a tool's schemas under a profile. It does not change its arguments, and either may
// be nil. The only error is an unknown profile.
func Project(name string, input, output *jsontree.Value) (Result, error) {
	return NewProjector(input, output).Project(name)
}

// Projector projects one tool's schemas under several profiles, and does the work that they share
// only once. Its results may share their schemas, so they must not be changed.
type Projector struct {
	input, output *jsontree.Value
	done          map[*base]Result
}

// NewProjector returns a Projector for a tool's schemas.
func NewProjector(input, output *jsontree.Value) *Projector {
	return &Projector{input, output, map[*base]Result{}}
}

// Project is like the function Project.
func (t *Projector) Project(name string) (Result, error) {
	if err := CheckProfile(name); err != nil {
		return Result{}, err
	}
	p := profiles[slices.Index(Profiles(), name)]
	result, ok := t.done[p.base]
	if !ok {
		result.Input, _ = apply(p.base.input, t.input)
		result.Output, _ = apply(p.base.output, t.output)
		t.done[p.base] = result
	}
	if restricted, fallback := apply(p.subset, result.Input); fallback != "" {
		result.Fallback = fallback
	} else {
		result.Input = restricted
	}
	return result, nil
}

// ProjectTool is Project for a tool as tools/list gives it.
func ProjectTool(name string, tool *jsontree.Value) (projected *jsontree.Value, fallback string, err error) {
	result, err := Project(name, tool.Get("inputSchema"), tool.Get("outputSchema"))
	if err != nil {
		return nil, "", err
	}
	projected = jsontree.NewObject(slices.Clone(tool.Members())...)
	return projected.Set("inputSchema", result.Input).Set("outputSchema", result.Output), result.Fallback, nil
}

const (
	// maxCopied bounds the bytes that the rules may add to one schema by
	// copying its parts, which can otherwise grow exponentially.
	maxCopied = 1 << 20
	// maxRounds limits the passes over one schema. Usually there are two: one that changes it, and one
	// that finds nothing more to change.
	maxRounds = 16
)

// apply runs the rules until they change nothing, since one rewrite can uncover work for an earlier rule.
func apply(rules []rule, schema *jsontree.Value) (projected *jsontree.Value, fallback string) {
	d := &document{root: schema.Clone(), copyBudget: maxCopied}
	if len(rules) == 0 || d.root.Kind() != jsontree.Object {
		return d.root, ""
	}
	before := d.root.String()
	for range maxRounds {
		d.negates = schemadoc.AnyNode(d.root, (*Node).Negates)
		for _, r := range rules {
			r(d)
			if d.fallback != "" {
				return nil, d.fallback
			}
		}
		after := d.root.String()
		if after == before {
			break
		}
		before = after
	}
	return d.root, ""
}

// document is a schema while it is being rewritten.
type document struct {
	root       *jsontree.Value
	copyBudget int // the bytes that may still be copied
	fallback   string
	negates    bool // if false, no rule needs to look for negated schemas
}

// copy clones a part of the document. It returns nil once the copy budget is used up.
func (d *document) copy(v *jsontree.Value) *jsontree.Value {
	if d.copyBudget < 0 {
		return nil
	}
	d.copyBudget -= len(v.String())
	if d.copyBudget < 0 {
		return nil
	}
	return v.Clone()
}

// each makes a rule that rewrites every node, parents first. It skips the schemas under "not" and the
// like, so the rewrite may accept more values than the node did.
func each(rewrite func(*Node)) rule {
	return func(d *document) {
		var negated map[*jsontree.Value]bool
		if d.negates {
			negated = schemadoc.NewResolver(d.root).Negated()
		}
		schemadoc.WalkWhile(d.root, func(n *Node) bool {
			if negated[n.Schema] {
				return false
			}
			rewrite(n)
			return true
		})
	}
}

// everywhere is like each, but also visits negated schemas. The rewrite must keep the node's meaning.
func everywhere(rewrite func(*Node)) rule {
	return func(d *document) { schemadoc.Walk(d.root, rewrite) }
}
