//go:build !unix

package stdio

import "os"

// Take returns os.Stdin and os.Stdout, and replaces both variables. A child
// process gets only the files that it is given, so this covers those too.
func Take() (in, out *os.File, err error) {
	empty, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	in, out = os.Stdin, os.Stdout
	os.Stdin, os.Stdout = empty, os.Stderr
	return in, out, nil
}
