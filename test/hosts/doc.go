// Package hosts tests profiles and lint against real validators, real clients
// and generated servers. The tests that need Node have the build tag external.
package hosts
