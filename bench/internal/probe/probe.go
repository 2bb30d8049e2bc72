// Package probe lets the benchmark read a server's CPU time and allocation count,
// over two pipes that the server inherits.
package probe

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Reading is what a process has used since it started.
type Reading struct {
	// CPU is the user and system time of all threads, the garbage collector's included.
	CPU         time.Duration
	Allocations uint64
}

// Start answers each byte on descriptor 3 with a reading on descriptor 4.
func Start() {
	go func() {
		questions, answers := os.NewFile(3, "questions"), os.NewFile(4, "answers")
		for question := make([]byte, 1); ; {
			if _, err := questions.Read(question); err != nil {
				return
			}
			toggleProfile()
			reading, err := read()
			if err != nil || binary.Write(answers, binary.LittleEndian, reading) != nil {
				return
			}
		}
	}()
}

func read() (Reading, error) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return Reading{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.Mallocs}, err
}

// Ask takes a reading from the other ends of a server's pipes.
func Ask(questions io.Writer, answers io.Reader) (reading Reading, err error) {
	if _, err = questions.Write([]byte{0}); err == nil {
		err = binary.Read(answers, binary.LittleEndian, &reading)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the server gave no reading")
	}
	return reading, err
}
