// Command bareload loads and type-checks a package with go/packages, and does
// nothing else. Any generator that reads Go types has to do at least this.
package main

import (
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		os.Exit(1)
	}
}
