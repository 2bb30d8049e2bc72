// Package frozen tests that mcpgen stays compatible with its earlier releases.
//
// testdata/shop is a user's server as the first release generated it. It is
// never edited or regenerated: to cover something new, add a folder beside it.
//
// testdata/api.txt lists the exported API under runtime/. The flag -update adds
// new names to the list, and never removes or changes one.
package frozen
