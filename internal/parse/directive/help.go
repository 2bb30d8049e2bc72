package directive

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

const itemsNote = "`items.` before a keyword applies it to the elements of a slice or array, or the values of a map, " +
	"and may be repeated."

// Help returns the reference of every directive and key, as plain text.
func Help() string {
	var b strings.Builder
	b.WriteString("A directive is //mcp:NAME, then words and key=value pairs. A value is bare,\n" +
		"a Go string literal, or JSON. Repeated lines merge.\n")
	for _, s := range table {
		fmt.Fprintf(&b, "\n%s%s, on %s\n  %s\n", Prefix, s.name, s.on, s.summary)
		w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		for _, k := range s.keys {
			_, _ = fmt.Fprintf(w, "    %s\t%s\n", k.usage(), k.description())
		}
		_ = w.Flush() // a strings.Builder cannot fail
		if s.name == Schema {
			fmt.Fprintf(&b, "  %s\n", itemsNote)
		}
	}
	return strings.ReplaceAll(b.String(), "`", "")
}

func (k *key) usage() string {
	switch k.kind {
	case flag:
		if k.choices != nil {
			return k.name + "[=" + strings.Join(k.choices, "|") + "]"
		}
		return k.name
	case optionalText, optionalList:
		return k.name + "[=" + k.placeholder() + "]"
	default:
		return k.name + "=" + k.placeholder()
	}
}

func (k *key) placeholder() string {
	if k.kind == choice {
		return strings.Join(k.choices, "|")
	}
	return map[valueKind]string{
		text: "TEXT", optionalText: "TEXT", list: "A,B", number: "NUMBER", count: "COUNT", duration: "DURATION",
		optionalList: "A,B", size: "BYTES", object: "{...}", array: "[...]", literal: "VALUE", literals: "VALUE,VALUE",
	}[k.kind]
}

func (k *key) description() string {
	if k.only != 0 {
		return fmt.Sprintf("%s Only on %s.", k.summary, k.only)
	}
	return k.summary
}
