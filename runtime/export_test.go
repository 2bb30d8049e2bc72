package runtime

// MethodNames returns the name of each row of the method table.
func MethodNames() []string {
	var names []string
	for _, m := range methods {
		names = append(names, m.name)
	}
	return names
}
