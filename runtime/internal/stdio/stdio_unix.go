//go:build unix

package stdio

import (
	"os"

	"golang.org/x/sys/unix"
)

// Take returns stdin and stdout on new descriptors that child processes do not inherit.
func Take() (in, out *os.File, err error) {
	empty, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = unix.Close(empty) }()
	if in, err = moveDescriptor(unix.Stdin, empty, "stdin"); err != nil {
		return nil, nil, err
	}
	out, err = moveDescriptor(unix.Stdout, unix.Stderr, "stdout")
	return in, out, err
}

// moveDescriptor returns a duplicate of fd, and then points fd at the file of replacement.
func moveDescriptor(fd, replacement int, name string) (*os.File, error) {
	moved, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(moved), name), unix.Dup2(replacement, fd)
}
