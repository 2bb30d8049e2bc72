package runtime

import (
	"context"
	"math"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Progress tells the client how far a handler has come, if the client asked to
// be told. total is zero if it is not known, and message may be empty. A report
// is dropped unless done is greater than in the previous one.
//
// It is cheap to call in a loop: after a call's first 32 reports, only the latest
// is sent, ten times a second, and the last one always is. It never waits for the
// client longer than ctx lasts.
//
// In a task, the latest report becomes the task's status message instead.
func Progress(ctx context.Context, done, total float64, message string) {
	r := RequestFrom(ctx)
	if run := taskRunOf(r); run != nil {
		run.report(done, total, message)
		return
	}
	if r == nil || !r.progressToken.IsID() || len(r.progressToken) > maxIDBytes || !isFinite(done) {
		return
	}
	w := newNotification("notifications/progress")
	w.Key("progressToken").Raw(r.progressToken)
	w.Key("progress").Float(done)
	if total > 0 && isFinite(total) {
		w.Key("total").Float(total)
	}
	if r.revision.Has(protocol.ProgressMessages) {
		w.OptionalString("message", truncate(message, r.server.opts.MaxTextBytes))
	}
	r.outbox.sendProgress(ctx, done, w.Close())
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// Level is the severity of a message to the client's log.
type Level int8

// The levels, which are those of syslog.
const (
	LevelDebug Level = iota - 1
	LevelInfo
	LevelNotice
	LevelWarning
	LevelError
	LevelCritical
	LevelAlert
	LevelEmergency
	levelSilent
)

var levelNames = [...]string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// String returns the level's name in the protocol, such as "warning".
func (l Level) String() string { return levelNames[min(max(l, LevelDebug), LevelEmergency)-LevelDebug] }

func parseLevel(name rawjson.Value) (Level, *ProtocolError) {
	if i := slices.Index(levelNames[:], name.Str()); i >= 0 {
		return LevelDebug + Level(i), nil
	}
	return levelSilent, invalidParams("the log level must be one of %q", levelNames)
}

// Log sends a message to the client's log, if the client wants that level. In
// revision 2026-07-28 a client wants none unless it says so; before it, it gets
// [LevelInfo] and above. Log never waits for the client longer than ctx lasts.
//
// Revision 2026-07-28 deprecates logging to the client, although it still works.
// The protocol suggests stderr or OpenTelemetry instead.
func Log(ctx context.Context, level Level, message string) {
	r := RequestFrom(ctx)
	if r == nil || min(level, LevelEmergency) < minLogLevel(r) {
		return
	}
	w := newNotification("notifications/message")
	w.Key("level").String(level.String())
	w.Key("data").String(truncate(message, r.server.opts.MaxTextBytes))
	_ = r.outbox.send(ctx, w.Close()) // The handler learns of a lost client from its context.
}

// minLogLevel returns the lowest level that the client wants. In a session it can change during a call.
func minLogLevel(r *Request) Level {
	if r.inSession() {
		return Level(r.session.minLevel.Load())
	}
	return r.minLevel
}
