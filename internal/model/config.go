package model

// Config is a TOML config: the tools that it declares, and how to run them.
type Config struct {
	Router *Router
}
