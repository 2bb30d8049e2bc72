package protobuf

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// apis are protoc-gen-go's levels of Go API. Each also names a folder and a protobuf package.
var apis = []string{"open", "hybrid", "opaque"}

// readData returns a file of testdata, with the name of an API in place of "API".
func readData(t *testing.T, name, api string) string {
	t.Helper()
	return strings.ReplaceAll(testenv.Read(t, filepath.Join("testdata", name)), "API", api)
}

// writeMessages runs protoc-gen-go on the .proto files, and writes its output to
// the folder api/pb of a module. It returns the top-level messages by name.
func writeMessages(t *testing.T, module, api string) map[string]protoreflect.MessageDescriptor {
	t.Helper()
	sources, parameter := map[string]string{}, "paths=source_relative,default_api_level=API_"+strings.ToUpper(api)
	request := &pluginpb.CodeGeneratorRequest{Parameter: &parameter}
	for _, name := range []string{"shop.proto", "legacy.proto", "edition.proto"} {
		path := api + "/pb/" + name
		sources[path], request.FileToGenerate = readData(t, name, api), append(request.FileToGenerate, path)
		parameter += ",M" + path + "=example.com/user/" + api + "/pb"
	}
	compiler := protocompile.Compiler{
		Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{
			Accessor: protocompile.SourceAccessorFromMap(sources),
		}),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(t.Context(), request.FileToGenerate...)
	if err != nil {
		t.Fatal(err)
	}
	messages := map[string]protoreflect.MessageDescriptor{}
	for _, file := range files {
		for i := range file.Imports().Len() {
			request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file.Imports().Get(i).FileDescriptor))
		}
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
		for i := range file.Messages().Len() {
			messages[string(file.Messages().Get(i).Name())] = file.Messages().Get(i)
		}
	}
	plugin, err := protogen.Options{}.New(request)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range request.FileToGenerate {
		gengo.GenerateFile(plugin, plugin.FilesByPath[path])
	}
	response := plugin.Response()
	if response.Error != nil {
		t.Fatal(response.GetError())
	}
	for _, file := range response.File {
		testenv.Write(t, module, map[string]string{file.GetName(): file.GetContent()})
	}
	return messages
}
