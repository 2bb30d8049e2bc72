package emit

func (g *generator) configRouter() {}
