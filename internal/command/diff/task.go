package diff

import "cmp"

// task compares the key task of two generated tools.
func (e *entryDiff) task() {
	const none = "none"
	before, after := cmp.Or(e.before.Get("task").Text(), none), cmp.Or(e.after.Get("task").Text(), none)
	if before == after {
		return
	}
	// A client with the tasks extension must accept both a result and a task. But task=poll
	// changes the result itself, and task=required refuses the clients without the extension.
	class := Additive
	if before == "poll" || after == "poll" || after == "required" {
		class = Breaking
	}
	e.add(class, taskSupportChanged, "", "`task` changed from %s to %s", code(before), code(after))
}
