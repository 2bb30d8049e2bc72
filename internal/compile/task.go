package compile

import (
	"fmt"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/shared/polltool"
)

// statusNames returns the name and then the aliases of a tool's status tool, or nil if it has none.
func statusNames(tool *model.Tool) []string {
	if tool.Task != model.TaskPoll {
		return nil
	}
	names := []string{tool.Name + polltool.StatusSuffix}
	for _, alias := range tool.Aliases {
		names = append(names, alias+polltool.StatusSuffix)
	}
	return names
}

func property(jsonType, description string) *jsontree.Value {
	return jsontree.NewObject().Set("type", text(jsonType)).Set("description", text(description))
}

// makePolled turns a task=poll tool into one that answers with a task, which holds its result.
func makePolled(tool *Tool) {
	status := statusNames(tool.Tool)[0]
	described := *tool.Tool
	described.Description += fmt.Sprintf("\n\nThis runs in the background. "+
		"Unless the status shows that it has ended, call %s with the %s to get the result.", status, polltool.TaskID)
	tool.Tool = &described

	result := tool.Output.JSON
	if result == nil {
		result = property("string", "")
	}
	// References start from the root, so the definitions move up to the new one.
	dialect, definitions := result.Get("$schema"), result.Get("$defs")
	result.Delete("$schema", "$defs")
	statuses := jsontree.NewStrings("working", "input_required", "completed", "failed", "cancelled")
	tool.Output.JSON = jsontree.NewObject().
		Set("$schema", dialect).
		Set("type", text("object")).
		Set("properties", jsontree.NewObject().
			Set(polltool.TaskID, property("string", "Identifies the task to "+status+".")).
			Set(polltool.Status, property("string", "The task has ended unless this is working or input_required.").
				Set("enum", statuses)).
			Set(polltool.Message, property("string", "The latest report of progress.")).
			Set(polltool.Result, result).
			Set(polltool.Error, property("string", "Why the task failed."))).
		Set("required", jsontree.NewStrings(polltool.TaskID, polltool.Status)).
		Set("$defs", definitions)
}

// statusTool returns the tool that reads and cancels the tasks of a task=poll tool.
func (c *compiler) statusTool(polled *Tool) *Tool {
	names := statusNames(polled.Tool)
	if model.ValidToolName(polled.Name) && !model.ValidToolName(names[0]) {
		c.Diagnostics.Errorf(polled.Pos, "task=poll adds the tool %q, whose name is too long; shorten the tool's name", names[0])
	}
	tool := &model.Tool{
		Info: model.Info{
			Name: names[0], Group: polled.Group, Pos: polled.Pos,
			Description: "Waits for a task that " + polled.Name + " started, and returns its status, with the result " +
				"once it has completed. Call it again while the status is working or input_required.",
		},
		Scopes: polled.Scopes, Silenced: polled.Silenced, Task: model.TaskPollStatus,
		// It can cancel the work, so it is read-only only if that work is.
		Hints: model.Hints{ReadOnly: polled.Hints.ReadOnly, Destructive: new(false), Idempotent: new(true), OpenWorld: new(false)},
	}
	tool.Aliases = append(tool.Aliases, names[1:]...)
	if polled.Title != "" {
		tool.Title = polled.Title + " (status)"
	}
	input := schema.Input(nil)
	input.JSON.
		Set("properties", jsontree.NewObject().
			Set(polltool.TaskID, property("string", "The "+polltool.TaskID+" that "+polled.Name+" returned.")).
			Set(polltool.WaitSeconds, property("integer", "How long to wait for the task to end. 0 answers at once.").
				Set("default", jsontree.NewInt(polltool.DefaultWaitSeconds)).
				Set("minimum", jsontree.NewInt(0)).
				Set("maximum", jsontree.NewInt(polltool.MaxWaitSeconds))).
			Set(polltool.Cancel, property("boolean", "Stops the task."))).
		Set("required", jsontree.NewStrings(polltool.TaskID))
	status := &Tool{Tool: tool, Input: input, Output: polled.Output}
	if c.typesValid {
		c.project(status)
	}
	return status
}
