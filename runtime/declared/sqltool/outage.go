package sqltool

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
)

// isOutage reports whether a failure to connect may pass with no change to the
// config. A wrong password or database name, or an untrusted certificate, will not.
func isOutage(err error) bool {
	// pgx joins the errors of all the addresses that it tried. What a server said counts most.
	if state := sqlState(err); state != "" {
		const tooManyConnections, cannotConnectNow = "53300", "57P03"
		return state == tooManyConnections || state == cannotConnectNow
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	// A proxy with no server behind it accepts a connection and closes it. MySQL's driver has its own words for that.
	closed := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		slices.ContainsFunc([]string{"invalid connection", "bad connection"}, func(words string) bool {
			return strings.HasSuffix(err.Error(), words)
		})
	return network != nil && network.Op != "remote error" || unresolved || closed || isLocked(err) ||
		errors.Is(err, context.DeadlineExceeded)
}

// isLocked reports whether SQLite gave up waiting for another connection's lock.
func isLocked(err error) bool { return strings.Contains(err.Error(), "database is locked") }

// sqlState returns the code of an error from a PostgreSQL server, or "".
func sqlState(err error) string {
	var fault interface{ SQLState() string }
	if !errors.As(err, &fault) {
		return ""
	}
	return fault.SQLState()
}
