package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/text"
)

// MaxFileBytes is the size limit of a config, and of a seed file.
const MaxFileBytes = 8 << 20

// readText reads a file however an editor saved it.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the file: %w", withoutPath(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the file: %w", withoutPath(err))
	}
	if len(data) > MaxFileBytes {
		return "", fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20)
	}
	content := text.WithLF(string(text.ToUTF8(data)))
	for i, line := range strings.Split(content, "\n") {
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d is in another encoding; save the file as UTF-8", i+1)
		}
	}
	return content, nil
}

func withoutPath(err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Err
	}
	return err
}
