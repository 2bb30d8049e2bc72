package compile

// addParamSchemas puts the schemas that a config gives to a tool's parameters into its input schema.
func (c *compiler) addParamSchemas(tool *Tool) {
	if c.config == nil {
		return
	}
	input, given := tool.Input, c.config.Sources[tool.Tool].ParamSchemas
	properties := input.JSON.Get("properties")
	for _, property := range given.Get("properties").Members() {
		input.Places[property.Value] = input.Places[properties.Get(property.Key)]
		properties.Set(property.Key, property.Value)
	}
	if given.Has("$defs") {
		input.JSON.Set("$defs", given.Get("$defs"))
	}
}
