// Package manual tests the README and the pages under docs/.
//
// Each page is followed from top to bottom in a scratch module. Before that,
// testdata/PAGE.txtar, if there is one, does the setup: its files are written,
// and its comment runs as a shell script. In those files, {{TEXT}} stands for
// the page's block that starts with TEXT. Then every block must pass one of
// these checks:
//
//   - A block that the setup includes is compiled or loaded by its script.
//   - A block after "Save this as `NAME`:" is written to that file.
//   - Any other Go or .proto block is an excerpt of an example, of the files of
//     the protobuf tests, or of the last output.
//   - A shell block is run in the scratch module, or in the checkout if it names
//     one of the checkout's folders. It must succeed, or exit with the code
//     in its "# exit code N" comment.
//   - A text or JSON block is part of what the last command or the setup printed.
//
// White space is not compared, and "…" stands for any text. The blocks that
// are not checked are listed in skipped, each with its reason. The tutorial
// downloads and compiles mcpgen, which is slow, so it is followed only under the
// build tag external.
package manual
