package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// section is one of a contract's lists.
type section struct {
	name string
	key  string // the key that identifies an entry, such as "name"
	// details compares two versions of an entry, and returns the keys that it has compared.
	details func(*entryDiff) []string
}

var (
	tools     = section{"tool", "name", (*entryDiff).tool}
	prompts   = section{"prompt", "name", (*entryDiff).prompt}
	resources = section{"resource", "uri", (*entryDiff).resource}
	templates = section{"template", "uriTemplate", (*entryDiff).resource}
)

// entryDiff collects the changes to one entry. Either side may be nil.
type entryDiff struct {
	before, after *jsontree.Value
	changes       []Change
}

func (s section) compare(before, after []contract.Entry) []Change {
	var changes []Change
	for _, e := range s.match(before, after) {
		switch {
		case e.before == nil:
			e.add(Additive, entryAdded, "", "added")
		case e.after == nil:
			e.add(Breaking, entryRemoved, "", "removed")
		default:
			handled := append(s.details(e), s.key)
			e.texts("", e.before, e.after, "description", "icons")
			e.meta()
			e.extensions("", e.before, e.after, append(handled, "description", "icons", "_meta")...)
		}
		for _, change := range e.changes {
			change.Section, change.Name = s.name, cmp.Or(e.after, e.before).Get(s.key).Text()
			changes = append(changes, change)
		}
	}
	sorted.InPlace(changes, func(a, b Change) int { return cmp.Compare(a.Name, b.Name) })
	return changes
}

// match pairs each old entry with the new one that has its name, or has it as an alias. Two servers in
// one repository, or two routers, may use the same name. So identical entries are paired first, and
// then those of the same router.
func (s section) match(before, after []contract.Entry) []*entryDiff {
	var pairs []*entryDiff
	for _, entry := range before {
		pairs = append(pairs, &entryDiff{before: entry.JSON})
	}
	taken := map[*jsontree.Value]bool{}
	pairBy := func(key func(*jsontree.Value) string) {
		free := map[string][]*jsontree.Value{}
		for _, entry := range after {
			if k := key(entry.JSON); !taken[entry.JSON] {
				free[k] = append(free[k], entry.JSON)
			}
		}
		for _, pair := range pairs {
			if k := key(pair.before); pair.after == nil && len(free[k]) > 0 {
				pair.after, free[k] = free[k][0], free[k][1:]
				taken[pair.after] = true
			}
		}
	}
	pairBy(schemadoc.Canonical)
	pairBy(func(entry *jsontree.Value) string { return entry.Get(s.key).String() + entry.Get("router").String() })
	pairBy(func(entry *jsontree.Value) string { return entry.Get(s.key).Text() })

	byAlias := map[string]*jsontree.Value{}
	for _, entry := range after {
		for _, alias := range entry.JSON.Get("aliases").Strings() {
			byAlias[alias] = entry.JSON
		}
	}
	for _, pair := range pairs {
		if pair.after == nil {
			pair.after = byAlias[pair.before.Get(s.key).Text()]
			taken[pair.after] = true
		}
	}
	for _, entry := range after {
		if !taken[entry.JSON] {
			pairs = append(pairs, &entryDiff{after: entry.JSON})
		}
	}
	return pairs
}

func (e *entryDiff) add(class Class, kind Kind, path, format string, args ...any) {
	e.changes = append(e.changes, Change{Class: class, Kind: kind, Path: path, Message: fmt.Sprintf(format, args...)})
}

func (e *entryDiff) value(class Class, kind Kind, path, key string, before, after *jsontree.Value) {
	if !schemadoc.Same(before, after) {
		change := replaced(class, kind, key, before, after)
		change.Path = path
		e.changes = append(e.changes, change)
	}
}

// replaced describes a key whose value was added, removed or changed.
func replaced(class Class, kind Kind, key string, before, after *jsontree.Value) Change {
	message := code(key)
	switch {
	case before == nil:
		message += " added: " + excerpt(after.String(), 0)
	case after == nil:
		message += " removed: was " + excerpt(before.String(), 0)
	default:
		a, b := before.String(), after.String()
		from := commonPrefix(a, b)
		message += " changed from " + excerpt(a, from) + " to " + excerpt(b, from)
	}
	switch kind {
	case unclassified:
		message += "; the effect is unknown"
	case extensionChanged:
		message += "; MCP does not define this key"
	default:
	}
	return Change{Class: class, Kind: kind, Message: message, Old: before, New: after}
}

// trimmed is like nonEmpty, but first removes leading and trailing space from a string.
func trimmed(v *jsontree.Value) *jsontree.Value {
	if text := strings.TrimSpace(v.Text()); text != v.Text() {
		v = jsontree.NewString(text)
	}
	return nonEmpty(v)
}

// nonEmpty returns nil for null and for an empty string, array or object, which all mean the same as
// an absent key. It returns any other value as it is.
func nonEmpty(v *jsontree.Value) *jsontree.Value {
	switch v.Kind() {
	case jsontree.Bool, jsontree.Number:
		return v
	default:
		if v.Text() == "" && len(v.Items())+len(v.Members()) == 0 {
			return nil
		}
		return v
	}
}

func (e *entryDiff) texts(path string, before, after *jsontree.Value, keys ...string) {
	for _, key := range keys {
		e.value(Wording, textChanged, path, key, trimmed(before.Get(key)), trimmed(after.Get(key)))
	}
}

// extensions reports changes to the keys that MCP does not define, which are
// those not in handled. A client that follows the specification ignores them.
func (e *entryDiff) extensions(path string, before, after *jsontree.Value, handled ...string) {
	was, is := schemadoc.ByKey(before), schemadoc.ByKey(after)
	for _, key := range keysOf(before, after) {
		if !slices.Contains(handled, key) {
			e.value(Wording, extensionChanged, path, key, nonEmpty(was[key]), nonEmpty(is[key]))
		}
	}
}

// meta compares _meta. Hosts act on its keys, so a change with an unknown effect is breaking.
func (e *entryDiff) meta() {
	before, after := e.before.Get("_meta"), e.after.Get("_meta")
	if ui := after.Get("ui"); !before.Has("ui") && len(ui.Members()) == 1 && ui.Has("resourceUri") {
		e.value(Additive, uiAdded, "_meta", "ui", nil, ui)
		after = schemadoc.Without(after, "ui")
	}
	was, is := schemadoc.ByKey(before), schemadoc.ByKey(after)
	for _, key := range keysOf(before, after) {
		e.value(Breaking, unclassified, "_meta", key, nonEmpty(was[key]), nonEmpty(is[key]))
	}
}

func (e *entryDiff) resource() []string {
	wording := []string{"name", "title", "size", "annotations"}
	e.texts("", e.before, e.after, wording...)
	before, after := nonEmpty(e.before.Get("mimeType")), nonEmpty(e.after.Get("mimeType"))
	class := Breaking
	if before == nil {
		class = Additive
	}
	e.value(class, mimeChanged, "", "mimeType", before, after)
	return append(wording, "mimeType")
}

func (e *entryDiff) prompt() []string {
	e.texts("", e.before, e.after, "title")
	before, after := argumentsOf(e.before), argumentsOf(e.after)
	for _, name := range sortedSet(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		e.argument("arguments"+step(name), before[name], after[name])
	}
	return []string{"title", "arguments"}
}

func argumentsOf(prompt *jsontree.Value) map[string]*jsontree.Value {
	byName := map[string]*jsontree.Value{}
	for _, argument := range prompt.Get("arguments").Items() {
		byName[argument.Get("name").Text()] = argument
	}
	return byName
}

func (e *entryDiff) argument(path string, before, after *jsontree.Value) {
	was, is := before.Get("required").IsTrue(), after.Get("required").IsTrue()
	switch {
	case after == nil:
		e.add(Breaking, propertyRemoved, path, "removed")
	case before == nil && is:
		e.add(Breaking, requiredAdded, path, "added, and required")
	case before == nil:
		e.add(Additive, propertyAdded, path, "added")
	case is && !was:
		e.add(Breaking, requiredAdded, path, "now required")
	case was && !is:
		e.add(Additive, requiredRemoved, path, "no longer required")
	}
	if before != nil && after != nil {
		e.texts(path, before, after, "title", "description")
		e.extensions(path, before, after, "name", "required", "title", "description")
	}
}
