// Package limits checks that each stated limit refuses under a cap on memory,
// and that below it ten times the input costs about ten times as much. It also
// fuzzes generated decoders. The long form has larger inputs, and checks CPU
// time as well:
//
//	go test ./test/limits -v -long
package limits
