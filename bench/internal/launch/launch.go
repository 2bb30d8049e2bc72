// Package launch gives the other servers the same --http flag as an mcpgen server.
package launch

import (
	"flag"
	"log"
	"net"
	"net/http"
)

// Main serves stdio, or HTTP if the command line asks for it.
func Main(stdio func() error, handler func() http.Handler) {
	address := flag.String("http", "", "serve HTTP on this address")
	flag.Parse()
	if *address == "" {
		if err := stdio(); err != nil {
			log.Fatal(err)
		}
		return
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving http://%s/mcp", listener.Addr())
	log.Fatal(http.Serve(listener, handler()))
}
