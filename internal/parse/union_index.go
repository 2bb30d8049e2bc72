package parse

import "go/types"

// packageTypes holds the types of a package that matter to its unions.
type packageTypes struct {
	// members could be variants. generics could not, which earns a warning.
	members, generics methodIndex
}

// methodIndex lists the types that have a method of each name, in source order.
// With it, a union is compared with a few types instead of all in its package.
type methodIndex map[string][]*types.TypeName

func (index methodIndex) add(obj *types.TypeName) {
	for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		name := method.Obj().Name()
		// Unexported methods from two packages can share a name.
		if list := index[name]; len(list) == 0 || list[len(list)-1] != obj {
			index[name] = append(list, obj)
		}
	}
}

// candidates returns the types that have the rarest of a union's methods.
func (index methodIndex) candidates(union *types.Named) (fewest []*types.TypeName) {
	body := union.Underlying().(*types.Interface)
	for i := range body.NumMethods() {
		if list := index[body.Method(i).Name()]; i == 0 || len(list) < len(fewest) {
			fewest = list
		}
	}
	return fewest
}

// typesBeside indexes the types of a union's package, once.
func (p *parser) typesBeside(union *types.TypeName) packageTypes {
	if found, known := p.members[union.Pkg()]; known {
		return found
	}
	pkg := p.program.Package(union)
	declared, visible := pkg.Source().Types.Scope(), union.Pkg().Scope()
	if !p.owns(union.Pkg()) {
		_, _ = pkg.Exported() // loads all of visible; Program.Err reports a failure
	}
	found := packageTypes{methodIndex{}, methodIndex{}}
	for _, obj := range inSourceOrder[*types.TypeName](p, declared) {
		named, ok := obj.Type().(*types.Named)
		if !ok || types.IsInterface(named) || named.NumMethods()+len(embeddedTypes(named)) == 0 || p.endless(named) {
			continue
		}
		if seen, ok := visible.Lookup(obj.Name()).(*types.TypeName); ok {
			obj = seen
		}
		if named.TypeParams().Len() > 0 {
			found.generics.add(obj)
		} else {
			found.members.add(obj)
		}
	}
	p.members[union.Pkg()] = found
	return found
}
