package runtime

import (
	"context"
	"slices"
)

// Progress tells the client how far a handler has come, if the client asked to
// be told. total is zero if it is not known, and message may be empty. A report
// that is no further than the last one is dropped.
func Progress(ctx context.Context, done, total float64, message string) {
	r := RequestFrom(ctx)
	if r == nil || !r.progressToken.isID() || len(r.progressToken) > maxIDBytes || !isFinite(done) {
		return
	}
	note := appendJSON(openNotification("notifications/progress"), "progressToken", r.progressToken)
	note = appendFloat(note, "progress", done)
	if total > 0 && isFinite(total) {
		note = appendFloat(note, "total", total)
	}
	if r.revision >= revision20250326 {
		note = appendOptional(note, "message", clip(message, r.server.opts.MaxTextBytes))
	}
	r.sending.Lock()
	defer r.sending.Unlock()
	if !r.hasProgress || done > r.progress {
		r.hasProgress, r.progress = true, done
		_ = r.sendLocked(append(note, "}}"...)) // The handler learns of a lost client from its context.
	}
}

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

func parseLevel(name rawJSON) (Level, *ProtocolError) {
	if i := slices.Index(levelNames[:], name.str()); i >= 0 {
		return LevelDebug + Level(i), nil
	}
	return levelSilent, invalidParams("the log level must be one of %q", levelNames)
}

// Log sends a message to the client's log, if the client wants that level. In
// revision 2026-07-28 a client wants none unless it says so; before it, it gets
// [LevelInfo] and above.
func Log(ctx context.Context, level Level, message string) {
	r := RequestFrom(ctx)
	if r == nil || min(level, LevelEmergency) < r.logsFrom() {
		return
	}
	note := appendText(openNotification("notifications/message"), "level", level.String())
	note = appendText(note, "data", clip(message, r.server.opts.MaxTextBytes))
	_ = r.send(append(note, "}}"...)) // The handler learns of a lost client from its context.
}

// logsFrom returns the lowest level that the client wants. A session's may change during a call.
func (r *Request) logsFrom() Level {
	if r.session != nil && r.revision.hasSessions() {
		return Level(r.session.minLevel.Load())
	}
	return r.minLevel
}

func (r *Request) setLevel() error {
	level, err := parseLevel(r.param("level"))
	if err != nil {
		return err
	}
	r.session.minLevel.Store(int32(level))
	return nil
}
