package runtime

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
)

// RegisterFlags adds the server's flags to fs: http, profile, groups, read-only,
// allowed-hosts, allowed-origins and allow-unauthenticated. The current values in
// o are their defaults. A flag that fs already has is left as it is.
func (o *Options) RegisterFlags(fs *flag.FlagSet) {
	var own flag.FlagSet
	own.StringVar(&o.HTTP, "http", o.HTTP, "serve HTTP at `address`, such as :8080 (loopback), instead of stdio")
	own.StringVar((*string)(&o.Profile), "profile", string(o.Profile),
		"list the schemas of this `profile`, such as exact; portable if not given")
	own.Func("groups", "offer only these comma-separated `groups`, and what has no group", listFlag(&o.Groups))
	own.BoolVar(&o.ReadOnly, "read-only", o.ReadOnly, "offer only the tools that are marked read-only")
	own.Func("allowed-hosts", "accept these comma-separated `names` in the Host header", listFlag(&o.AllowedHosts))
	own.Func("allowed-origins", "accept calls from pages of these comma-separated web `origins`", listFlag(&o.AllowedOrigins))
	own.BoolVar(&o.AllowUnauthenticated, "allow-unauthenticated", o.AllowUnauthenticated,
		"listen beyond loopback without requiring a token")
	addMissingFlags(fs, &own)
}

// RegisterAllFlags adds the flags of [Options.RegisterFlags] and the others that
// [Main] has: session-optional, log-level, and version, which prints the version
// and exits. Later releases may add more, and a flag that fs already has is left
// as it is, so call it after defining your own flags.
func (o *Options) RegisterAllFlags(fs *flag.FlagSet) {
	o.RegisterFlags(fs)
	// A new flag goes here. In RegisterFlags, it would panic a program that defines the same name afterwards.
	var own flag.FlagSet
	own.BoolVar(&o.SessionOptional, "session-optional", o.SessionOptional,
		"serve HTTP clients that never send the session id back")
	own.Func("log-level", "log at this `level` and above: debug, info, warn or error", o.setLogLevel)
	own.BoolFunc("version", "print the version and exit", o.printVersion)
	addMissingFlags(fs, &own)
}

func (o *Options) setLogLevel(name string) error {
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "warning") { // This is the protocol's name for the level.
		name = "warn"
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(name)); err != nil {
		return errors.New("use debug, info, warn or error")
	}
	o.LogLevel = level
	return nil
}

// printVersion exits while the flags are being parsed, before the program opens its database or reads its config.
func (o *Options) printVersion(value string) error {
	if wanted, err := strconv.ParseBool(value); !wanted {
		return err
	}
	version := o.Version
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, build.Main.Version)
	}
	fmt.Println(cmp.Or(o.Name, programName()), cmp.Or(version, "(devel)"))
	os.Exit(0)
	return nil
}

func addMissingFlags(fs, from *flag.FlagSet) {
	from.VisitAll(func(f *flag.Flag) {
		if fs.Lookup(f.Name) == nil {
			fs.Var(f.Value, f.Name, f.Usage)
		}
	})
}

// listFlag parses a comma-separated list. The flag's first use replaces the default, and later uses add to it.
func listFlag(list *[]string) func(string) error {
	var given []string
	return func(value string) error {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				given = append(given, item)
			}
		}
		*list = given
		return nil
	}
}
