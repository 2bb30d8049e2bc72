//go:build !linux

package listener

import "net"

func stopAccepting(listener net.Listener) {
	_ = listener.Close() // Its owner may have closed it already.
}
