package workflow

// The metrics, in the order of their phases.
const (
	Import            = "import_ms"
	Fork              = "metadata_fork_ms"
	HeadAsShipped     = "head_materialize_as_shipped_ms"
	ExplicitSnapshot  = "explicit_snapshot_ms"
	HeadAfterSnapshot = "head_materialize_after_snapshot_ms"
	Historical25      = "historical_25pct_ms"
	Historical50      = "historical_50pct_ms"
	SandboxReady      = "sandbox_capture_ready_ms"
	FirstQuery        = "first_native_query_ms"
	WriteAck          = "native_write_ack_ms"
	AckToObserved     = "capture_ack_to_observed_ms"
	WriteToObserved   = "native_write_to_observed_ms"
	Divergence        = "divergence_bulk_and_capture_ms"
	DivergedSnapshot  = "divergence_snapshot_ms"
)

// A Metric is one timed operation.
type Metric struct {
	Name, Meaning string
	// Samples is how many a cell must have.
	Samples func(Config, Cell) int
}

func once(Config, Cell) int           { return 1 }
func perFork(c Config, _ Cell) int    { return c.MetadataSamples }
func perRead(c Config, _ Cell) int    { return c.ReadSamples }
func perSandbox(c Config, _ Cell) int { return c.WorkflowSamples }
func perWorker(_ Config, c Cell) int  { return c.Workers }

// Metrics lists all fourteen.
var Metrics = []Metric{
	{Import, "Importing the finished source database.", once},
	{Fork, "One fork of the parent branch: metadata only, with no checkout.", perFork},
	{HeadAsShipped, "Rebuilding the parent's whole collection, before the suite takes a snapshot.", perRead},
	{ExplicitSnapshot, "One snapshot of imported main.", once},
	{HeadAfterSnapshot, "The same read again, after that snapshot.", perRead},
	{Historical25, "Rebuilding the collection at the LSN that is 25% of the document count.", perRead},
	{Historical50, "The same, at 50%.", perRead},
	{SandboxReady, "A fork, its full checkout into a database, and capture acknowledged as ready.", perSandbox},
	{FirstQuery, "Then a new client, its handshake, and one FindOne by _id.", perSandbox},
	{WriteAck, "Then one $inc, until acknowledged with majority write concern.", perSandbox},
	{AckToObserved, "From that acknowledgement until polling sees the committed log record.", perSandbox},
	{WriteToObserved, "From the start of that write until the same moment.", perSandbox},
	{Divergence, "In one sandbox for each worker: every round of bulk $inc, then the capture barrier.", perWorker},
	{DivergedSnapshot, "A snapshot of each diverged branch.", perWorker},
}
