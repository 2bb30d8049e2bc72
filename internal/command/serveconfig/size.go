package serveconfig

// ListBytes returns the size of the tools' names, descriptions and input schemas,
// which is the part of the tool list that a host gives to the model.
func (c *Config) ListBytes() (size int) {
	for _, tool := range c.router.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.InputSchema)
	}
	return size
}
