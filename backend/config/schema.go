package config

import _ "embed" // for the schema

// SchemaFile is what a copy of JSONSchema is called.
const SchemaFile = "onionskin.schema.json"

// JSONSchema describes the file to editors. TestTheSchema derives it from the types and the manual.
//
//go:embed onionskin.schema.json
var JSONSchema string
