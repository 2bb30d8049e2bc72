// Package frozen tests that mcpgen stays compatible with its earlier releases.
//
// testdata/shop is a user's server as the first release generated it.
// testdata/depot is one that uses what the second release added, with a SQLite
// database of tasks that it stored. Neither is ever edited or regenerated: to
// cover something new, add a folder beside them.
//
// testdata/api.txt lists the exported API under runtime/, with that of the nested
// modules. The flag -update adds new names, and never removes or changes one.
package frozen
