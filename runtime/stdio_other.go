//go:build !unix

package runtime

import "os"

// takeStdio hides the protocol's files from the rest of the program. A child
// process gets only the files that it is given, so this covers those too.
func takeStdio() (in, out *os.File, err error) {
	empty, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	in, out = os.Stdin, os.Stdout
	os.Stdin, os.Stdout = empty, os.Stderr
	return in, out, nil
}
