package mongodump

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// The real mongodump's output is tested with the whole binary. These are the ways in which a copy goes wrong.
func TestAFolderThatIsNotOneWholeDatabaseIsRefused(t *testing.T) {
	const metadata, empty = "{}", "\x05\x00\x00\x00\x00"
	for message, files := range map[string]map[string]string{
		"":                     {"shop/a.metadata.json": metadata, "shop/a.bson": empty, "shop/._a.bson": "x", "admin/b.metadata.json": metadata},
		"holds no database":    {"notes.txt": ""},
		"the databases a, b":   {"a/a.metadata.json": metadata, "b/a.metadata.json": metadata},
		"a.bson is missing":    {"a.metadata.json": metadata},
		"indexes are unknown":  {"a.metadata.json": metadata, "a.bson": empty, "b.bson": empty},
		"so it holds two":      {"a.metadata.json": metadata, "a.bson": empty, "a.bson.gz": ""},
		"a.bson: it ends too":  {"a.metadata.json": metadata, "a.bson": empty + empty[:4]},
		"a.bson: it is damage": {"a.metadata.json": metadata, "a.bson": `{"_id": 1}`},
	} {
		dir, tree := t.TempDir(), fstest.MapFS{}
		for name, content := range files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if err := os.CopyFS(dir, tree); err != nil {
			t.Fatal(err)
		}
		dump, err := Open(dir)
		if err == nil {
			err = dump.Each(func(int, bson.Raw) error { return nil })
		}
		if (err == nil) != (message == "") || err != nil && !strings.Contains(err.Error(), message) {
			t.Errorf("%v: the error is %v, want %q", files, err, message)
		}
	}
}
