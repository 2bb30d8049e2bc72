package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/jsbody"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/internal/shared/sqlscan"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

func (l *loader) tool(t *table) {
	tool := &model.Tool{
		Info: model.Info{Name: t.required("name"), Description: t.word("description"), Pos: t.posOf("name")},
		UI:   t.word("ui_resource_uri"), TextOutput: true,
	}
	servingKeys(t, tool)
	t.section("annotations", func(t *table) { tool.Hints = hints(t) })
	plain := spec.Tool{
		Name: tool.Name, SQL: t.text("sql"), Script: t.text("script"), Path: t.word("path"),
		Method:  t.choice("method", "GET", "HEAD", "DELETE", "OPTIONS", "POST", "PUT", "PATCH"),
		BaseURL: l.endpoint(t, "base_url"), Closed: !l.open, Structured: tool.UI != "",
		ReadOnly: tool.Hints.ReadOnly != nil && *tool.Hints.ReadOnly,
	}
	l.requestKeys(t, &plain)
	args := newArguments(t.pos())
	args.object.Keywords.Closed = plain.Closed
	t.each("parameters", func(t *table) { l.parameter(t, &plain, args) })
	plain.Params, tool.Handler.Args = args.params, args.object
	l.checkKind(t, &plain, args)
	viewKeys(t, tool, &plain)
	if tool.Task != "" && plain.SQL == "" && l.Spec.Backend.Auth.Type == spec.Passthrough {
		t.Errorf(t.posOf("task"), "a task does not keep its caller's token, so oauth_passthrough would have none to send; "+
			"remove task, or use another auth type")
	}
	if tool.Name == "" {
		return
	}
	if !model.ValidToolName(tool.Name) {
		t.Warnf(tool.Pos, "hosts may refuse the name %q; use 1 to 128 ASCII letters, digits, \"_\", \"-\" and \".\"", tool.Name)
	}
	if tool.Description == "" {
		t.Warnf(tool.Pos, "tool %q has no description, so its name is used; models choose tools by their descriptions", tool.Name)
		tool.Description = tool.Name
	}
	if tool.UI != "" && !l.resources[tool.UI] {
		t.Warnf(t.posOf("ui_resource_uri"), "no [[resources]] entry has the uri %q; "+
			"a host cannot show it unless Go code serves it", tool.UI)
	}
	l.Router.Tools = append(l.Router.Tools, tool)
	l.Spec.Tools = append(l.Spec.Tools, plain)
	l.Sources[tool] = model.ToolSource{ParamSchemas: args.schemas, SQLPos: t.textPos("sql")}
}

// servingKeys reads the keys that mean the same as on //mcp:tool.
func servingKeys(t *table, tool *model.Tool) {
	tool.Title, tool.Group, tool.Timeout = t.word("title"), t.word("group"), t.duration("timeout")
	if strings.Contains(tool.Group, ",") {
		t.Errorf(t.posOf("group"), "group takes one name, and --groups could not select %q, since it splits at commas; "+
			"keep one", tool.Group)
	}
	if task := t.node.byKey["task"]; task != nil && task.kind == unstable.Bool {
		tool.Task = model.ParseTaskMode(strconv.FormatBool(t.flag("task", false)))
	} else {
		tool.Task = model.ParseTaskMode(t.choice("task", "true", "false", "required", "poll"))
	}
	for _, scope := range t.words("scope") {
		if scope == "" || !model.ValidScope(scope) {
			t.Errorf(t.posOf("scope"), `%q is not an OAuth scope; use printable ASCII with no spaces, `+
				`and a list for several, such as ["read", "write"]`, scope)
		}
		tool.Scopes = append(tool.Scopes, scope)
	}
}

// hints sets all four hints if the annotations table is present, as pmcp does.
func hints(t *table) model.Hints {
	if !t.present {
		return model.Hints{}
	}
	ignore(t.text, "cost_hint")
	return model.Hints{
		ReadOnly: new(t.switched("read_only_hint")), Destructive: new(t.switched("destructive_hint")),
		Idempotent: new(t.switched("idempotent_hint")), OpenWorld: new(t.switched("open_world_hint")),
	}
}

func (l *loader) checkKind(t *table, tool *spec.Tool, args *arguments) {
	keys := slices.DeleteFunc([]string{"sql", "script", "path", "method"}, func(key string) bool { return !t.has(key) })
	switch {
	case len(keys) == 0:
		t.Errorf(t.pos(), "tool %q does nothing; give it sql, or path and method, or script", tool.Name)
	case len(keys) > 1 && keys[0] != "path":
		t.Errorf(t.posOf(keys[1]), "tool %q has both %s and %s; a tool is of one kind, so keep one", tool.Name, keys[0], keys[1])
	case keys[0] == "sql":
		l.checkSQL(t, tool, args)
	case keys[0] == "script":
		l.checkScript(t, tool)
	default:
		l.checkHTTP(t, tool, args)
	}
	own, ownErr := safeurl.ParseBase(tool.BaseURL.Text)
	shared, sharedErr := safeurl.ParseBase(l.Spec.Backend.BaseURL.Text)
	if ownErr == nil && sharedErr == nil && l.Spec.Backend.Auth.Type != "" && !safeurl.SameOrigin(own, shared) {
		t.Warnf(t.posOf("base_url"), "the credentials of [backend.auth] are sent to %s too", own.Host)
	}
}

func (l *loader) checkScript(t *table, tool *spec.Tool) {
	if t.required("script") == "" {
		return
	}
	if _, err := jsbody.Parse(tool.Script); err != nil {
		t.Errorf(t.within(t.node.byKey["script"], err.Offset), "syntax error in the script: %s", err.Message)
	}
	// The methods post, put and patch are the ones that send a body.
	if l.isLabelledAsForm(tool) && strings.Contains(tool.Script, "api.p") && !strings.Contains(tool.Script, "body:") {
		t.Warnf(t.posOf("script"), "tool %q sends JSON, but its Content-Type header says that it is a form; "+
			`to send a form, pass {body: "form"} as the request's third argument`, tool.Name)
	}
}

func (l *loader) checkSQL(t *table, tool *spec.Tool, args *arguments) {
	for _, key := range []string{"base_url", "headers"} {
		if t.has(key) {
			t.Errorf(t.posOf(key), "a SQL tool makes no HTTP request; remove %s", key)
		}
	}
	if !l.hasDatabase {
		t.Errorf(t.posOf("sql"), "a SQL tool needs a [database] section; add one, with its type")
	}
	if t.required("sql") == "" {
		return
	}
	text := t.node.byKey["sql"]
	statement, err := sqlscan.Scan(l.Spec.Database.Dialect, tool.SQL)
	if err != nil {
		t.Errorf(t.within(text, err.Offset), "in the SQL: %s", err.Message)
		return
	}
	if tool.ReadOnly && statement.Writes {
		t.Warnf(t.posOf("sql"), "tool %q writes but has read_only_hint, so every call of it fails; remove the hint", tool.Name)
	}
	used := map[string]bool{}
	for _, p := range statement.Placeholders {
		used[p.Name] = true
		if i, ok := args.index[p.Name]; !ok {
			t.Errorf(t.within(text, p.Start), "placeholder :%s has no parameter; %s", p.Name, args.fix(p.Name))
		} else if p.Listed && args.params[i].Type.Kind == spec.Array {
			t.Errorf(t.within(text, p.Start), "an array expands only when it is alone in its list; write IN (:%s)", p.Name)
		}
	}
	for _, field := range args.object.Body.Fields {
		if !used[field.Name] {
			t.Warnf(field.Pos, "the SQL has no :%s, so this parameter has no effect", field.Name)
		}
	}
}
