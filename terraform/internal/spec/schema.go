// Package spec maps between a cluster file and the attributes of quorate_cluster.
package spec

import (
	_ "embed"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework-jsontypes/jsontypes"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The CLI generates this from the cluster file's schema, in packages/cli/src/terraform/attributes.ts.
//
//go:embed attributes.json
var generated []byte

type shape struct {
	Type       string
	Of         *shape
	Words      []string
	Attributes []attribute
}

type attribute struct {
	shape
	Name, Description string
	// With no key, its value takes the place of the mapping that it is in.
	Key       string
	Sensitive bool
}

var cluster = func() shape {
	root := shape{Type: "object"}
	if err := json.Unmarshal(generated, &root.Attributes); err != nil {
		panic(err)
	}
	return root
}()

func (s shape) isBlockList() bool { return s.Type == "list" && s.Of.Type == "object" }

func (s shape) elementType() attr.Type {
	switch s.Type {
	case "number":
		return types.NumberType
	case "bool":
		return types.BoolType
	case "json":
		return jsontypes.NormalizedType{}
	case "list":
		return types.ListType{ElemType: s.Of.elementType()}
	case "map":
		return types.MapType{ElemType: s.Of.elementType()}
	}
	return types.StringType
}

func (a attribute) schema() schema.Attribute {
	text, secret := a.Description, a.Sensitive
	switch a.Type {
	case "number":
		return schema.NumberAttribute{Optional: true, MarkdownDescription: text}
	case "bool":
		return schema.BoolAttribute{Optional: true, MarkdownDescription: text}
	case "list":
		return schema.ListAttribute{Optional: true, MarkdownDescription: text, Sensitive: secret, ElementType: a.Of.elementType()}
	case "map":
		return schema.MapAttribute{Optional: true, MarkdownDescription: text, Sensitive: secret, ElementType: a.Of.elementType()}
	case "json":
		text += " Write it with `jsonencode`."
		return schema.StringAttribute{Optional: true, MarkdownDescription: text, Sensitive: secret, CustomType: jsontypes.NormalizedType{}}
	}
	return schema.StringAttribute{Optional: true, MarkdownDescription: text, Sensitive: secret}
}

// A mapping is a block, since Terraform drops a misspelt key of a nested attribute before a provider can see it.
func (s shape) members() (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, a := range s.Attributes {
		switch {
		case a.Type == "object":
			block := schema.SingleNestedBlock{MarkdownDescription: a.Description}
			block.Attributes, block.Blocks = a.members()
			blocks[a.Name] = block
		case a.isBlockList():
			block := schema.ListNestedBlock{MarkdownDescription: a.Description}
			block.NestedObject.Attributes, block.NestedObject.Blocks = a.Of.members()
			blocks[a.Name] = block
		default:
			attributes[a.Name] = a.schema()
		}
	}
	return attributes, blocks
}

// Schema has an attribute or a block for each key of a cluster file.
func Schema() schema.Schema {
	attributes, blocks := cluster.members()
	attributes["name"] = schema.StringAttribute{Required: true, MarkdownDescription: attributes["name"].GetMarkdownDescription()}
	return schema.Schema{Attributes: attributes, Blocks: blocks}
}
