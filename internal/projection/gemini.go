package projection

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// dropHeader removes x-mcp-header, for which Gemini refuses the whole request.
func dropHeader(n *Node) { n.Schema.Delete(headerKeyword) }

// NonNullBranch returns the other branch of an anyOf that has two, of which one
// is {"type": "null"}. For any other schema it returns nil.
func NonNullBranch(schema *jsontree.Value) *jsontree.Value {
	branches := schema.Get("anyOf").Items()
	null := slices.IndexFunc(branches, func(b *jsontree.Value) bool { return b.Get("type").Text() == "null" })
	if len(branches) != 2 || null < 0 {
		return nil
	}
	return branches[1-null]
}

// annotateNonNullBranch moves a nullable schema's annotations into its non-null
// branch. Google's SDK keeps only that branch, and drops whatever is beside the anyOf.
func annotateNonNullBranch(n *Node) {
	branch := NonNullBranch(n.Schema)
	if branch.Kind() != jsontree.Object {
		return
	}
	keywords := []string{"title", "description"}
	if n.Schema.Get("default").Kind() != jsontree.Null { // The branch does not allow null.
		keywords = append(keywords, "default")
	}
	own := branch.Get("description").Text()
	for _, m := range schemadoc.Take(n.Schema, keywords...).Members() {
		branch.Set(m.Key, m.Value)
	}
	if outer := branch.Get("description").Text(); own != "" && own != outer {
		branch.Set("description", jsontree.NewString(outer+" "+own))
	}
}
