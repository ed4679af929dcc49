package desktop

import "testing"

func TestIsLitter(t *testing.T) {
	for path, want := range map[string]bool{
		".DS_Store": true, "logs/Thumbs.db": true, "__MACOSX/logs/a.log": true, "._raw.json": true,
		"raw.json:Zone.Identifier": true,
		"raw.json":                 false, ".bashrc": false, "thumbs.db.sh": false, "logs/a._b": false,
	} {
		if IsLitter(path) != want {
			t.Errorf("IsLitter(%q) is not %v", path, want)
		}
	}
}
