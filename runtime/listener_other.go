//go:build !linux

package runtime

import "net"

func stopAccepting(listener net.Listener) {
	_ = listener.Close() // It may have been closed by its owner.
}
