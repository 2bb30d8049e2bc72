package oidc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/oidc"
)

func ExampleNewVerifier() {
	issuer := startIssuer() // a local stand-in for https://login.example.com
	const endpoint = "https://tools.example.com/mcp"

	verifier, err := oidc.NewVerifier(context.Background(), oidc.Config{Issuer: issuer.URL, Audience: endpoint})
	if err != nil {
		log.Fatal(err)
	}
	// The last two tell clients where to get a token. Pass opts to runtime.Main.
	opts := runtime.Options{Verifier: verifier, ResourceURL: endpoint, AuthorizationServers: []string{issuer.URL}}

	caller, err := opts.Verifier(context.Background(), issuer.token(claims{"scope": "read write"}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(caller.Subject, caller.Scopes)
	issuer.Close()
	// Output: user-1 [read write]
}
