// Package manual tests the README and the pages under docs/.
//
// Each page is followed from top to bottom in a scratch module. Before that,
// testdata/PAGE.txtar, if there is one, sets the scene: its files are written,
// and its comment runs as a shell script. In those files, {{TEXT}} stands for
// the page's block that starts with TEXT. Then every block must pass one rule:
//
//   - A block that the scene includes is compiled or loaded by its script.
//   - A block after "Save this as `NAME`:" is written to that file.
//   - Any other Go block is an excerpt of an example, or of the last output.
//   - A shell block is run: in the checkout if it names one of its folders. It
//     must succeed, or give the code in its "# exit code N" comment.
//   - A text or JSON block is part of what the last command or the scene printed.
//
// White space is not compared, and "…" stands for any text. The blocks that
// are let off are listed, each with its reason. The tutorial needs Node, and is
// followed under the build tag external.
package manual
