// Package show prints what a model would read.
package show

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcpgen/mcpgen/runtime"
)

// Call prints the text blocks of a tool's result.
func Call(router runtime.Router, tool, arguments string) {
	server, err := runtime.NewServer(runtime.Options{}, router)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := server.CallTool(context.Background(), runtime.Peer{}, tool, []byte(arguments))
	if err != nil {
		log.Fatal(err)
	}
	var result struct{ Content []struct{ Text string } }
	if err := json.Unmarshal(reply, &result); err != nil {
		log.Fatal(err)
	}
	for _, block := range result.Content {
		fmt.Println(block.Text)
	}
}
