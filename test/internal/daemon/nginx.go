//go:build external && unix

package daemon

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// nginxConfig leaves proxy_next_upstream alone, so nginx never sends a POST twice.
const nginxConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp;
	proxy_temp_path temp;
	fastcgi_temp_path temp;
	uwsgi_temp_path temp;
	scgi_temp_path temp;
	upstream replicas {
		%s
	}
	server {
		listen %s;
		location /mcp {
			proxy_pass http://replicas;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			%s
		}
	}
}
`

// Nginx returns the URL of a proxy that sends requests to the addresses a and b in turn.
func Nginx(t *testing.T, a, b string, keepAlive bool) string {
	t.Helper()
	upstream, location := "server "+a+"; server "+b+";", ""
	if keepAlive {
		upstream, location = upstream+" keepalive 16;", `proxy_set_header Connection "";`
	}
	return NginxWith(t, upstream, location)
}

// NginxWith starts nginx with these directives in its upstream and location blocks, and returns its URL.
func NginxWith(t *testing.T, upstream, location string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	dir := t.TempDir()
	config := fmt.Sprintf(nginxConfig, upstream, address, location)
	testenv.Write(t, dir, map[string]string{"nginx.conf": config})

	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on the PATH of Debian's ordinary users
	}
	cmd := testenv.Command(t, dir, program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	cmd.Stderr = t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	// nginx writes this file once it listens.
	listens := func() bool {
		_, err := os.Stat(filepath.Join(dir, "nginx.pid"))
		return err == nil
	}
	if !eventually(listens) {
		t.Fatal("nginx did not start")
	}
	return "http://" + address + "/mcp"
}
