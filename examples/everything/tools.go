package main

import (
	"context"
	_ "embed"
	"errors"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

var (
	//go:embed pixel.png
	pixel []byte
	//go:embed silence.wav
	silence []byte
)

func picture() runtime.Image { return runtime.Image{Data: pixel, MIMEType: "image/png"} }

// SimpleText returns one block of text.
//
//mcp:tool name=test_simple_text readonly
func SimpleText() string { return "This is a simple text response for testing." }

// ImageContent returns a picture of one red pixel.
//
//mcp:tool name=test_image_content readonly
func ImageContent() *runtime.Result { return runtime.NewResult(picture()) }

// AudioContent returns a millisecond of silence.
//
//mcp:tool name=test_audio_content readonly
func AudioContent() *runtime.Result {
	return runtime.NewResult(runtime.Audio{Data: silence, MIMEType: "audio/wav"})
}

// EmbeddedContent returns a resource with its text.
//
//mcp:tool name=test_embedded_resource readonly
func EmbeddedContent() *runtime.Result {
	return runtime.NewResult(runtime.EmbeddedResource{
		URI: "test://embedded-resource", MIMEType: "text/plain", Text: "This is an embedded resource content.",
	})
}

// MixedContent returns a text, a picture and a resource.
//
//mcp:tool name=test_multiple_content_types readonly
func MixedContent() *runtime.Result {
	return runtime.NewResult(
		runtime.Text("Multiple content types test:"),
		picture(),
		runtime.EmbeddedResource{
			URI: "test://mixed-content-resource", MIMEType: "application/json", Text: `{"test":"data","value":123}`,
		},
	)
}

// AlwaysFail returns an error, which the model gets as a result.
//
//mcp:tool name=test_error_handling readonly
func AlwaysFail() error {
	return errors.New("This tool intentionally returns an error for testing") //nolint:staticcheck // The suite's wording.
}

// LogSteps sends three messages to the client's log.
//
//mcp:tool name=test_tool_with_logging readonly
func LogSteps(ctx context.Context) error {
	for _, step := range []string{"Tool execution started", "Tool processing data", "Tool execution completed"} {
		runtime.Log(ctx, runtime.LevelInfo, step)
		if err := work(ctx); err != nil {
			return err
		}
	}
	return nil
}

// LogOnce sends a message that only a client that asked for logs gets.
//
//mcp:tool name=test_logging_tool readonly
func LogOnce(ctx context.Context) error {
	runtime.Log(ctx, runtime.LevelInfo, "The tool ran")
	return nil
}

// ReportProgress reports three steps of progress.
//
//mcp:tool name=test_tool_with_progress readonly
func ReportProgress(ctx context.Context) error {
	for _, percent := range []float64{0, 50, 100} {
		runtime.Progress(ctx, percent, 100, "")
		if err := work(ctx); err != nil {
			return err
		}
	}
	return nil
}

// work simulates a slow step. It returns early if ctx is cancelled.
func work(ctx context.Context) error {
	select {
	case <-time.After(50 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Route is where a call goes.
type Route struct {
	// The region, which a gateway can read from a header.
	//mcp:schema header=Region
	Region string `json:"region"`
}

// EchoRegion returns the region that it was given.
//
//mcp:tool name=test_header_param readonly
func EchoRegion(route Route) Route { return route }
