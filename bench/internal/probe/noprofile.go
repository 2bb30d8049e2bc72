//go:build !profile

package probe

func toggleProfile() {}
