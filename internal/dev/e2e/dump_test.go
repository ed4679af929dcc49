package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/sys/install"
	"github.com/argonbench/argonbench/internal/workload"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// Each value and id of the customer's database holds one of these.
const (
	secretText   = "confidential"
	secretNumber = 7_654_321_000
	secretHex    = "c0ffeec0ffeec0ff"
)

// customerDatabase fills a database, and returns a function that dumps it with the real mongodump.
func customerDatabase(t *testing.T) (db *mongo.Database, dump func(flag string, more ...string) string) {
	t.Helper()
	d := testkit.Deployment(t)
	db = d.Client.Database("shop")
	var orders, people []bson.M
	for i := range 40 {
		objectID, err := bson.ObjectIDFromHex(fmt.Sprintf("%s%08x", secretHex, i))
		must(t, err)
		text := fmt.Sprint(secretText, "-", i)
		ids := []any{objectID, text, int64(secretNumber + i), bson.D{{Key: "region", Value: text}}}
		orders = append(orders, bson.M{
			"_id": ids[i%len(ids)], "status": text, "total": secretNumber + i, "lines": bson.A{bson.M{"part": bson.M{"name": text}}},
		})
		people = append(people, bson.M{"_id": objectID, "email": text + "@example.invalid"})
	}
	for name, documents := range map[string][]bson.M{"orders": orders, "people": people[:20]} {
		_, err := db.Collection(name).InsertMany(t.Context(), documents)
		must(t, err)
	}
	for name, index := range map[string]mongo.IndexModel{
		"people": {Keys: bson.M{"email": 1}, Options: options.Index().SetUnique(true)},
		"orders": {
			Keys:    bson.D{{Key: "status", Value: 1}, {Key: "total", Value: -1}},
			Options: options.Index().SetPartialFilterExpression(bson.M{"status": bson.M{"$gt": secretText}}),
		},
	} {
		_, err := db.Collection(name).Indexes().CreateOne(t.Context(), index)
		must(t, err)
	}
	must(t, db.CreateView(t.Context(), "recent", "orders", bson.A{bson.M{"$match": bson.M{"status": secretText}}}))

	program, err := install.Mongodump.Find(t.Context(), t.Logf)
	must(t, err)
	return db, func(flag string, more ...string) string {
		t.Helper()
		path := filepath.Join(t.TempDir(), "dump")
		if out, err := exec.Command(program, append(more, "--uri", d.URI.Reveal(), "--db=shop", flag+"="+path)...).CombinedOutput(); err != nil {
			t.Fatalf("mongodump: %v\n%s", err, out)
		}
		return path
	}
}

func TestEveryFormOfADumpIsTheSameDataAndACutOneIsRefused(t *testing.T) {
	t.Parallel()
	_, dump := customerDatabase(t)
	folder, archive, packed := dump("--out"), dump("--archive"), dump("--archive", "--gzip")
	_, want, err := workload.OpenDump(t.Context(), folder)
	must(t, err)
	if want.Documents() != 60 || want.Parts[0].Indexes != 1 || !slices.Equal(want.LeftOut, []string{"recent (view)"}) {
		t.Errorf("the dump is %+v", want)
	}
	for _, path := range []string{filepath.Join(folder, "shop"), dump("--out", "--gzip"), archive, packed} {
		if _, found, err := workload.OpenDump(t.Context(), path); err != nil || found.SHA256 != want.SHA256 {
			t.Errorf("%s is %+v (%v), want %+v", path, found, err, want)
		}
	}
	sh := newShell(t)
	for _, path := range []string{archive, packed} {
		whole := testkit.Read(t, "", path)
		for length := 0; length < len(whole); length += 1 + len(whole)/200 {
			testkit.Write(t, sh.dir, "cut", whole[:length])
			if _, _, err := workload.OpenDump(t.Context(), sh.path("cut")); err == nil || strings.Contains(err.Error(), secretText) {
				t.Fatalf("the first %d of %d bytes give the error %v", length, len(whole), err)
			}
		}
	}
	must(t, os.Truncate(filepath.Join(folder, "shop", "orders.bson"), 1001))
	sh.run(2, "smoke", "-dump", folder).says("orders.bson: it ends too soon")
	testkit.Write(t, sh.dir, "export.json", `{"_id": 1}`)
	sh.run(2, "smoke", "-dump", "export.json").says("not an archive of mongodump")
	sh.run(2, "smoke", "-dump", archive, "-sizes=50").says("a dump has its own size")
}

func TestADumpStaysPrivateAndReproduces(t *testing.T) {
	t.Parallel()
	db, dump := customerDatabase(t)
	archive := dump("--archive", "--gzip")
	sh := configured(t, "divergence-docs = 12\n[writes]\ninsert = 1\nupdate = 1\nreplace = 1\ndelete = 1\n")
	private := func(j *job, dir string) {
		t.Helper()
		secrets := []string{secretText, strconv.Itoa(secretNumber / 100), secretHex}
		testkit.Write(t, sh.dir, "output/"+dir, j.output())
		holdsNone(t, sh.path(dir), secrets...)
		holdsNone(t, sh.path("output"), secrets...)
	}
	args := []string{"smoke", "-dump", archive, "-config=bench.toml", "-audit=false", "-workflow-samples=1", "-operations=standard,diff,merge"}
	sh.run(0, slices.Concat(tinyCells("seed", "60"), args[1:], []string{"-divergence-docs=12", "-results=first"})...)
	private(sh.run(0, "run", "-resume=first"), "first")
	contains(t, testkit.Read(t, sh.path("first"), "report.md"), "a private dump", "recent (view)")
	holdsNone(t, sh.path("first"), archive)

	sharing := sh
	sharing.env = sharingShell(t).env
	for fault, message := range map[string]string{
		"wrong copy":    "the first query of a sandbox: a document of ",
		"short diff":    "without a document of ",
		"refused diff":  "its message is withheld",
		"crashing diff": "the engine crashed in Diff",
	} {
		operation := map[bool]string{true: "diff", false: "standard"}[strings.HasSuffix(fault, "diff")]
		planted := append(slices.Clone(args), "-engine", testkit.PlantedEngine(t, faultyAdapter, fault), "-results", fault, "-operations", operation)
		private(sharing.run(1, planted...).says(message), fault)
	}

	sh.run(2, "reproduce", "first").says("give it again with -dump")
	private(sh.run(0, "reproduce", "first", "-dump", dump("--out"), "-results=again"), "again")
	_, err := db.Collection("people").UpdateOne(t.Context(), bson.M{}, bson.M{"$set": bson.M{"moved": true}})
	must(t, err)
	sh.run(2, "reproduce", "first", "-dump", dump("--archive")).says("another dump than the run's")
}
