//mcp:package types=natural strict closed profiles=gemini
package tools

import "example.com/user/open/pb"

// Does nothing.
//
//mcp:tool
func Put(*pb.Everything) {}
