package model

import "github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"

// IconProblem says why a client would refuse an icon, or returns "" if it is valid.
// A client that refuses one icon refuses the whole list that contains it.
func IconProblem(icon *jsontree.Value) string {
	mime, sizes, theme := icon.Get("mimeType"), icon.Get("sizes"), icon.Get("theme")
	switch {
	case icon.Get("src").Kind() != jsontree.String:
		return `each icon needs a "src"; write icons=[{"src":"https://..."}]`
	case mime != nil && mime.Kind() != jsontree.String:
		return `an icon's "mimeType" is a string; write "mimeType":"image/png"`
	case sizes != nil && (sizes.Kind() != jsontree.Array || len(sizes.Strings()) != len(sizes.Items())):
		return `an icon's "sizes" is an array of strings; write "sizes":["48x48"]`
	case theme != nil && theme.Text() != "light" && theme.Text() != "dark":
		return `an icon's "theme" is "light" or "dark"; leave it out of an icon for both`
	}
	return ""
}
