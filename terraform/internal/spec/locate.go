package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A key, or an index or a name in brackets.
var pathPart = regexp.MustCompile(`\[[^\]]*\]|[^.[]+`)

// Locate finds a path in the spec, such as `servers[0].ipv6Address`, in a configuration. It returns the nearest
// attribute or block that the configuration has, and the whole path with Terraform's names.
func Locate(config tftypes.Value, specPath string) (path.Path, string) {
	at, written, s, value := path.Empty(), "", cluster, config
	for _, part := range pathPart.FindAllString(specPath, -1) {
		if a, found := s.attributeFor(part, FieldsOf(value)); found {
			s, value, written = a.shape, FieldsOf(value)[a.Name], written+"."+a.Name
			if a.isSet(value) {
				at = at.AtName(a.Name)
			}
			continue
		}
		items := as[[]tftypes.Value](value)
		if s.isBlockList() {
			s, value = *s.Of, tftypes.Value{}
			if index := indexOf(items, strings.Trim(part, "[]")); index >= 0 {
				at, value = at.AtListIndex(index), items[index]
			}
		}
		if !strings.HasPrefix(part, "[") {
			written += "."
		}
		written += part
	}
	return at, strings.TrimPrefix(written, ".")
}

func (s shape) isSet(value tftypes.Value) bool {
	return !value.IsNull() && (!s.isBlockList() || len(as[[]tftypes.Value](value)) > 0)
}

// attributeFor prefers one that is set, since `servers` and `server_nodes` have one key.
func (s shape) attributeFor(key string, fields Fields) (best attribute, found bool) {
	for _, a := range s.Attributes {
		if a.Key == key && (!found || a.isSet(fields[a.Name])) {
			best, found = a, true
		}
	}
	return best, found
}

// indexOf finds a block by its position or its name.
func indexOf(blocks []tftypes.Value, id string) int {
	if index, err := strconv.Atoi(id); err == nil && index < len(blocks) {
		return index
	}
	return slices.IndexFunc(blocks, func(block tftypes.Value) bool { return as[string](FieldsOf(block)["name"]) == id })
}
