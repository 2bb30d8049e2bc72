package diff

import (
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

func (e *entryDiff) tool() []string {
	e.names()
	e.titles()
	e.hints()
	e.scopes()
	e.execution()
	e.task()
	e.budget()
	e.selection()
	e.changes = append(e.changes, compareSchemas(input, e.before.Get("inputSchema"), e.after.Get("inputSchema"))...)
	switch before, after := e.before.Get("outputSchema"), e.after.Get("outputSchema"); {
	case before.Kind() > jsontree.Null && after.Kind() > jsontree.Null:
		e.changes = append(e.changes, compareSchemas(output, before, after)...)
	case before.Kind() > jsontree.Null:
		e.add(Breaking, outputRemoved, "", "no longer has an output schema")
	case after.Kind() > jsontree.Null:
		e.add(Additive, outputAdded, "", "now has an output schema")
	}
	return []string{
		"aliases", "scopes", "task", "select", "budget", "router",
		"title", "annotations", "execution", "inputSchema", "outputSchema",
	}
}

func (e *entryDiff) names() {
	oldName, newName := e.before.Get("name").Text(), e.after.Get("name").Text()
	before, after := e.before.Get("aliases").Strings(), e.after.Get("aliases").Strings()
	if oldName != newName {
		e.add(Additive, entryRenamed, "", "renamed from %s, which stays as an alias", code(oldName))
	}
	for _, alias := range before {
		if alias != newName && !slices.Contains(after, alias) {
			e.add(Breaking, aliasRemoved, "", "no longer answers to %s", code(alias))
		}
	}
	for _, alias := range after {
		if alias != oldName && !slices.Contains(before, alias) {
			e.add(Additive, aliasAdded, "", "now also answers to %s", code(alias))
		}
	}
}

func (e *entryDiff) scopes() {
	before, after := e.before.Get("scopes").Strings(), e.after.Get("scopes").Strings()
	for _, scope := range after {
		if !slices.Contains(before, scope) {
			e.add(Breaking, scopeAdded, "", "now needs the scope %s", code(scope))
		}
	}
	for _, scope := range before {
		if !slices.Contains(after, scope) {
			e.changes = append(e.changes, Change{
				Class: Additive, Kind: scopeRemoved, WeakerAccess: true,
				Message: "no longer needs the scope " + code(scope) + " (weaker access)",
			})
		}
	}
}

// execution compares whether a call may, or must, ask to run as a task.
func (e *entryDiff) execution() {
	before, after := contract.TaskSupport(e.before), contract.TaskSupport(e.after)
	if before != after {
		class := Breaking
		if after == "optional" { // It allows calls both with and without a task.
			class = Additive
		}
		e.add(class, taskSupportChanged, "execution", "`taskSupport` changed from %s to %s", code(before), code(after))
	}
	e.extensions("execution", e.before.Get("execution"), e.after.Get("execution"), "taskSupport")
}

// titles compares title and annotations.title. If one is absent, the other is used in its place.
func (e *entryDiff) titles() {
	read := func(tool *jsontree.Value) (title, annotated *jsontree.Value) {
		title, annotated = nonEmpty(tool.Get("title")), nonEmpty(tool.Get("annotations").Get("title"))
		return cmp.Or(title, annotated), cmp.Or(annotated, title)
	}
	oldTitle, oldAnnotated := read(e.before)
	newTitle, newAnnotated := read(e.after)
	e.value(Wording, textChanged, "", "title", oldTitle, newTitle)
	if !schemadoc.Same(oldTitle, oldAnnotated) || !schemadoc.Same(newTitle, newAnnotated) {
		e.value(Wording, textChanged, "annotations", "title", oldAnnotated, newAnnotated)
	}
}

// promises lists each hint with the value that tells a host that the tool is safer. MCP's default is
// always the other value.
var promises = []struct {
	key, word string
	value     bool
	// implied is true if the promise holds for every read-only tool, whatever the hint says.
	implied bool
}{
	{"readOnlyHint", "read-only", true, false},
	{"destructiveHint", "non-destructive", false, true},
	{"idempotentHint", "idempotent", true, true},
	{"openWorldHint", "closed-world", false, false},
}

func (e *entryDiff) hints() {
	before, after := e.before.Get("annotations"), e.after.Get("annotations")
	readOnly := before.Get("readOnlyHint").IsTrue() || after.Get("readOnlyHint").IsTrue()
	handled := []string{"title"}
	for _, promise := range promises {
		handled = append(handled, promise.key)
		made := jsontree.NewBool(promise.value)
		switch was, is := made.Equal(before.Get(promise.key)), made.Equal(after.Get(promise.key)); {
		case was == is:
		case promise.implied && readOnly:
			e.texts("annotations", before, after, promise.key)
		case was:
			e.add(Breaking, hintLost, "", "no longer %s", promise.word)
		default:
			e.add(Additive, hintGained, "", "now %s", promise.word)
		}
	}
	e.extensions("annotations", before, after, handled...)
}
