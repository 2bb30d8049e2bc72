package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000 // the default of --max-rows
)

// addTools adds a table's list tool, and its get tool if a key identifies its rows.
func (d *dialect) addTools(config *draft.Config, t *table, names draft.Names) {
	if !utf8.ValidString(d.selectAll(t)) {
		config.Skip(config.Pos(), t.String(), "its name or a column's name is not UTF-8")
		return
	}
	group := cmp.Or(draft.SnakeCase(t.displayName()), "table")
	newTool := func(verb, description string) *draft.Tool {
		tool := draft.NewTool(names.Take(verb+"_"+group), t.String(), config.Pos())
		tool.Keys.Text("description", description).Text("group", group)
		tool.SetHints(draft.Hints{ReadOnly: true, Idempotent: true})
		config.Tools = append(config.Tools, tool)
		return tool
	}
	d.fillList(newTool("list", describe(t, "Lists rows of the %s, a page at a time.")), t)
	if len(t.identity) == 0 || !d.canFilter(t.identity...) {
		config.Warnf(config.Pos(), "%s has no get tool, because it has no key to find one row by", t)
		return
	}
	d.fillGet(newTool("get", describe(t, "Gets one row of the %s by its key. The result is empty if there is none.")), t)
}

func (d *dialect) canFilter(columns ...*column) bool {
	return !slices.ContainsFunc(columns, func(c *column) bool {
		_, ok := d.ruleFor(c)
		return !ok
	})
}

func (d *dialect) fillList(tool *draft.Tool, t *table) {
	hasKeys := slices.ContainsFunc(t.columns, func(c *column) bool { return c.isKey })
	names := draft.Names{"limit": 1, "offset": 1}
	var conditions []string
	for _, c := range t.columns {
		// A view has no keys, so any of its columns can be a filter.
		if (c.isKey || !hasKeys) && d.canFilter(c) {
			conditions = append(conditions, d.addFilter(tool, c, names, false))
		}
	}
	tool.AddParam("limit").Text("type", "integer").Text("description", "The maximum number of rows to return.").
		Value("default", jsontree.NewInt(defaultPageSize)).
		Value("minimum", jsontree.NewInt(1)).Value("maximum", jsontree.NewInt(maxPageSize))
	tool.AddParam("offset").Text("type", "integer").Text("description", "The number of rows to skip.").
		Value("default", jsontree.NewInt(0)).Value("minimum", jsontree.NewInt(0))
	tool.Keys.Text("sql", d.selectAll(t)+where(conditions)+"ORDER BY "+d.order(t)+"\nLIMIT :limit OFFSET :offset\n")
}

func (d *dialect) fillGet(tool *draft.Tool, t *table) {
	names := draft.Names{}
	var conditions []string
	for _, c := range t.identity {
		conditions = append(conditions, d.addFilter(tool, c, names, true))
	}
	tool.Keys.Text("sql", d.selectAll(t)+where(conditions))
}

// addFilter adds a parameter for a column, and returns the condition that uses it.
func (d *dialect) addFilter(tool *draft.Tool, c *column, names draft.Names, required bool) string {
	name := draft.Identifier(c.name)
	if name == "" || name[0] <= '9' { // a placeholder cannot start with a digit
		name = "column" + name
	}
	name = names.Take(name)
	rule, _ := d.ruleFor(c)
	description := "Only rows whose " + c.name + " equals this."
	if required {
		description = "The row's " + c.name + "."
	}
	param := tool.AddParam(name).Text("type", string(rule.kind)).Text("format", rule.format).
		Text("description", joinWords(description, c.comment, rule.note)).Flag("required", required)
	if c.enum != nil {
		param.Value("enum", jsontree.NewStrings(c.enum...))
	}
	placeholder := ":" + name
	condition := fmt.Sprintf(cmp.Or(rule.equals, "%s = %s"), d.quote(c.name), placeholder)
	switch {
	case required:
		return condition
	case rule.kind == spec.String:
		return "(" + fmt.Sprintf(d.isAbsent, placeholder) + " OR " + condition + ")"
	}
	return "(" + placeholder + " IS NULL OR " + condition + ")"
}

// selectAll names the columns, so that a column that is added later is not exposed by accident.
func (d *dialect) selectAll(t *table) string {
	var columns []string
	for _, c := range t.columns {
		columns = append(columns, d.quote(c.name))
	}
	return "SELECT " + strings.Join(columns, ", ") + "\nFROM " + d.qualifiedName(t) + "\n"
}

func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return "WHERE " + strings.Join(conditions, "\n  AND ") + "\n"
}

// order sorts by the key, or else by every column, so that pages do not overlap.
func (d *dialect) order(t *table) string {
	columns := t.identity
	if len(columns) == 0 {
		columns = t.columns
	}
	var terms []string
	for _, c := range columns {
		term := d.quote(c.name)
		if len(t.identity) == 0 && !d.canFilter(c) {
			term = fmt.Sprintf(d.otherOrder, term)
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, ", ")
}

// describe returns a tool's description: the summary, the table's comment, and a line for each column.
func describe(t *table, summaryFormat string) string {
	lines := []string{joinWords(fmt.Sprintf(summaryFormat, t), t.comment), "Columns:"}
	for _, c := range t.columns {
		line := "- " + c.name
		if c.sqlType != "" {
			line += " (" + c.sqlType + ")"
		}
		if c.references != "" {
			line += ", refers to " + c.references
		}
		if c.comment != "" {
			line += ": " + c.comment
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func joinWords(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
