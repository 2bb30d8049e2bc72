// Package limits checks that input past each documented limit is refused without
// using much memory, and that below the limit cost grows linearly with input. It also
// fuzzes generated decoders. The long form has larger inputs, and checks CPU
// time as well:
//
//	go test ./test/limits -v -long
package limits
