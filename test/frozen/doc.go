// Package frozen holds mcpgen to what it has promised its users.
//
// testdata/shop is a user's server as the first release generated it. It is
// never edited or regenerated: to cover something new, add a folder beside it.
//
// testdata/api.txt lists the exported API under runtime/. The flag -update adds
// new names to the list, and never removes or changes one.
package frozen
