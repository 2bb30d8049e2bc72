package rig

// LocalConn is Go source for a package with //mcp:package client, which must
// import context and the runtime. It declares the type local, a connection to
// the package's own functions, so that one tool can call another through the client.
const LocalConn = `
type local struct{}

var localServer *runtime.Server

func (local) CallTool(ctx context.Context, name string, arguments []byte) (_ []byte, err error) {
	if localServer == nil {
		if localServer, err = runtime.NewServer(runtime.Options{}, MCPRouter()); err != nil {
			return nil, err
		}
	}
	return localServer.CallTool(ctx, runtime.Peer{}, name, arguments)
}
`
