package listener

import (
	"errors"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// backlogTime is how long the server keeps accepting the connections that the kernel has already completed.
const backlogTime = 100 * time.Millisecond

// stopAccepting closes a listener without losing a request. Closing would reset
// the connections in the backlog, whose clients have already sent a request. So
// it first ignores new handshakes while the backlog empties. Those are refused
// when TCP retries them, and a proxy can safely send them to another server.
func stopAccepting(listener net.Listener) {
	if tcp, ok := listener.(*net.TCPListener); ok && ignoreHandshakes(tcp) == nil {
		time.Sleep(backlogTime)
	}
	_ = listener.Close() // Its owner may have closed it already.
}

func ignoreHandshakes(listener *net.TCPListener) error {
	const flagsOffset, synFlag, wholePacket = 13, 0x02, 1<<32 - 1
	program := [...]unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: synFlag, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: wholePacket},
	}
	filter := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	raw, err := listener.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) {
		err = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &filter)
	})
	return errors.Join(closed, err)
}
