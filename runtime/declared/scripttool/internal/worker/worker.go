// Package worker is the process that runs scripts for a server, one at a time.
//
// Importing it is enough: if the process was started as a worker, the package's
// init function serves scripts and never returns.
//
// Do not import net/http here, even indirectly. Go initializes packages in the
// order of their paths, dependencies first, and this one is ready before
// net/http's turn. So a worker never initializes a package that imports net/http,
// whose init function might listen on a port.
//
// No choice of imports or path puts this package before all of a program's own. It
// needs goja, and a package such as example.com/config that imports only os is
// ready before goja is. [RunInProcess] is for when such a package stops a worker.
package worker

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/dop251/goja"
)

//nolint:gochecknoinits // Only init can take over a program whose main function knows nothing of workers.
func init() {
	if os.Getenv(Variable) == "" {
		return
	}
	// The goroutine that runs init is locked to the main thread, which makes it slow to wake.
	go serve()
	select {}
}

// server is the worker's connection to its server.
type server struct {
	in  *gob.Decoder
	out *gob.Encoder
}

// receive and send end the process if the server is gone.
func (s server) receive(message Input) { exitOn(s.in.Decode(message)) }
func (s server) send(report Report)    { exitOn(s.out.Encode(report)) }

func (s server) fetch(request Report) (response Response) {
	s.send(request)
	s.receive(&response)
	return response
}

func exitOn(err error) {
	if err != nil {
		exit(err.Error())
	}
}

func exit(cause string) {
	fmt.Fprintln(os.Stderr, cause)
	os.Exit(1)
}

func serve() {
	// Ctrl-C and service managers signal workers too, while the server still wants to finish its calls.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	// One thread runs the script. The other collects garbage, and watches memory and the server.
	runtime.GOMAXPROCS(2)
	_, _ = time.Now().Zone() // reads TZ, before it is cleared
	os.Clearenv()
	s := connect()
	var setup Setup
	exitOn(s.in.Decode(&setup))
	memory := limitMemory(setup.MaxBytes)

	programs := map[string]*goja.Program{}
	for {
		var job Job
		s.receive(&job)
		if programs[job.Tool] == nil {
			program, err := Compile(setup.Scripts[job.Tool])
			exitOn(err) // the server has compiled it before
			programs[job.Tool] = program
		}
		memory.watch()
		script := script{vm: goja.New(), program: programs[job.Tool], fetch: s.fetch}
		report := script.report(job.Args)
		memory.pause()
		s.send(report)
		memory.release()
	}
}

func connect() server {
	stdout := os.Stdout
	os.Stdout = os.Stderr // for goroutines that other packages have started
	_, err := io.WriteString(stdout, Ready)
	exitOn(err)

	// Reading all the time, even while a script runs, is how a worker notices that its server has died.
	messages, received := io.Pipe()
	go func() {
		_, err := io.Copy(received, os.Stdin)
		exitOn(err)
		os.Exit(0)
	}()
	return server{gob.NewDecoder(messages), gob.NewEncoder(stdout)}
}
