//go:build unix

package results

import (
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

// cpuTime returns the nanoseconds of CPU that the process has used.
func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func BenchmarkCall(b *testing.B) {
	million := NewTracker(1_000_000)
	kept, _ := call(b, newServer(b, runtime.Options{}, million), "budgeted", `{}`).
		Structured.Get("result_truncated").Get("returned").Int()
	// These are as many as the budget keeps, so every row is comparable with the first.
	few := &Tracker{Issues: million.Issues[:kept]}
	for _, c := range []struct {
		name            string
		tracker         *Tracker
		tool, arguments string
	}{
		{"whole", few, "whole", `{}`},
		{"select", few, "selected", `{}`},
		{"fields-two", few, "chosen", `{"fields":["number","title"]}`},
		{"fields-absent", few, "chosen", `{}`},
		{"fields-all", few, "chosen", `{"fields":["number","title","body","user","created"]}`},
		{"budget-million", million, "budgeted", `{}`},
		{"budget-million-offset", million, "budgeted", `{"result_offset":900000}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			server, arguments := newServer(b, runtime.Options{}, c.tracker), []byte(c.arguments)
			reply := call(b, server, c.tool, c.arguments)
			if reply.Structured == nil {
				b.Fatal(reply.Text)
			}
			b.ReportAllocs()
			start := cpuTime(b)
			for b.Loop() {
				if _, err := server.CallTool(b.Context(), runtime.Peer{}, c.tool, arguments); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(cpuTime(b)-start)/float64(b.N), "cpu-ns/op")
			b.ReportMetric(float64(len(reply.Text)), "result-bytes")
		})
	}
}
