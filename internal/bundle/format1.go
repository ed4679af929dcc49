package bundle

// Format 1 did not list its metrics or hazards: these were built into the program.
// They describe bundles that exist, and so never change.

// format1Definitions heads the only table of a report that held no figures.
var format1Definitions = []string{"Operation", "What is timed"}

var format1Workflow = []Metric{
	{
		Name: "import_ms", Title: "Import", Unit: Milliseconds, Better: Lower, Per: "cell",
		Definition: "Importing the finished source database.",
	},
	{
		Name: "metadata_fork_ms", Title: "Fork", Unit: Milliseconds, Better: Lower,
		Per: "fork", Headline: true,
		Definition: "One fork of the parent branch: metadata only, with no checkout.",
	},
	{
		Name: "head_materialize_as_shipped_ms", Title: "Head read as shipped", Unit: Milliseconds, Better: Lower,
		Per:        "read",
		Definition: "Rebuilding the parent's whole collection, before the suite takes a snapshot.",
	},
	{
		Name: "explicit_snapshot_ms", Title: "Snapshot", Unit: Milliseconds, Better: Lower,
		Per:        "cell",
		Definition: "One snapshot of imported main.",
	},
	{
		Name: "head_materialize_after_snapshot_ms", Title: "Head read", Unit: Milliseconds, Better: Lower,
		Per: "read", Headline: true,
		Definition: "The same read again, after that snapshot.",
	},
	{
		Name: "historical_25pct_ms", Title: "Historical read at 25%", Unit: Milliseconds, Better: Lower,
		Per:        "read",
		Definition: "Rebuilding the collection at the LSN that is 25% of the document count.",
	},
	{
		Name: "historical_50pct_ms", Title: "Historical read at 50%", Unit: Milliseconds, Better: Lower,
		Per:        "read",
		Definition: "The same, at 50%.",
	},
	{
		Name: "sandbox_capture_ready_ms", Title: "Ready sandbox", Unit: Milliseconds, Better: Lower,
		Per: "sandbox", Headline: true,
		Definition: "A fork, its full checkout into a database, and capture acknowledged as ready.",
	},
	{
		Name: "first_native_query_ms", Title: "First query", Unit: Milliseconds, Better: Lower,
		Per:        "sandbox",
		Definition: "Then a new client, its handshake, and one FindOne by _id.",
	},
	{
		Name: "native_write_ack_ms", Title: "Write", Unit: Milliseconds, Better: Lower, Per: "sandbox",
		Definition: "Then one $inc, until acknowledged with majority write concern.",
	},
	{
		Name: "capture_ack_to_observed_ms", Title: "Capture lag", Unit: Milliseconds, Better: Lower,
		Per: "sandbox", Headline: true,
		Definition: "From that acknowledgement until polling sees the committed log record.",
	},
	{
		Name: "native_write_to_observed_ms", Title: "Write to capture", Unit: Milliseconds, Better: Lower,
		Per:        "sandbox",
		Definition: "From the start of that write until the same moment.",
	},
	{
		Name: "divergence_bulk_and_capture_ms", Title: "Divergence", Unit: Milliseconds, Better: Lower,
		Per:        "worker",
		Definition: "In one sandbox for each worker: every round of bulk $inc, then the capture barrier.",
	},
	{
		Name: "divergence_snapshot_ms", Title: "Diverged snapshot", Unit: Milliseconds, Better: Lower,
		Per:        "worker",
		Definition: "A snapshot of each diverged branch.",
	},
}

var format1Recovery = []Metric{
	{
		Name: "closed_loop_ack_ms", Title: "Write", Unit: Milliseconds, Better: Lower,
		Definition: "From the start of a write to its majority acknowledgement.",
	},
	{
		Name: "closed_loop_lag_ms", Title: "Capture lag", Unit: Milliseconds, Better: Lower,
		Headline:   true,
		Definition: "From the start of a write until polling sees its record, after a barrier.",
	},
	{
		Name: "open_loop_lag_ms", Title: "Lag under load", Unit: Milliseconds, Better: Lower,
		Headline:   true,
		Definition: "From a write's intended start until polling sees its record, outages included.",
	},
	{
		Name: "open_loop_undisturbed_lag_ms", Title: "Undisturbed lag under load", Unit: Milliseconds, Better: Lower,

		Definition: "The lag under load of the writes that no outage overlapped.",
	},
	{
		Name: "open_loop_ack_ms", Title: "Write under load", Unit: Milliseconds, Better: Lower,
		Definition: "From the intended start of a write to its majority acknowledgement.",
	},
	{
		Name: "open_loop_start_delay_ms", Title: "Start delay", Unit: Milliseconds, Better: Lower,
		Definition: "How late the suite itself started a write; this is part of the lag.",
	},
	{
		Name: "kill_restart_to_caught_up_ms", Title: "Recovery under load", Unit: Milliseconds, Better: Lower,
		Headline:   true,
		Definition: "From the restart until the log holds every write sent before the engine answered.",
	},
	{
		Name: "restart_to_verified_ms", Title: "Recovery when idle", Unit: Milliseconds, Better: Lower,
		Headline:   true,
		Definition: "From the restart of an engine that was killed while idle until a full check has passed.",
	},
	{
		Name: "failover_to_caught_up_ms", Title: "Failover", Unit: Milliseconds, Better: Lower,
		Definition: "From the primary's step-down until a write to the new primary is in the log.",
	},
	{
		Name: "graceful_shutdown_ms", Title: "Shutdown", Unit: Milliseconds, Better: Lower,
		Definition: "From asking the engine to stop until it has ended.",
	},
}

var format1Sync = []Metric{
	{
		Name: "startup", Title: "Startup", Unit: Milliseconds, Better: Lower,
		Definition: "The mean of five starts of the tool.",
	},
	{
		Name: "upload", Title: "Upload", Unit: Milliseconds, Better: Lower, Headline: true,
		Definition: "The first sync of the whole vault, from the original.",
	},
	{
		Name: "download", Title: "Download", Unit: Milliseconds, Better: Lower, Headline: true,
		Definition: "The first sync of the whole vault, into the empty replica.",
	},
	{
		Name: "daily_original_median", Title: "Daily sync of the original", Unit: Milliseconds, Better: Lower,

		Definition: "The median sync of the original after a day's edits.",
	},
	{
		Name: "daily_replica_median", Title: "Daily sync of the replica", Unit: Milliseconds, Better: Lower,

		Definition: "The median sync that brings a day's edits to the replica.",
	},
	{
		Name: "validation", Title: "Validation errors", Unit: "errors", Better: Lower, Headline: true,
		Definition: "What differs from the expected vaults at the end, counted strictly.",
	},
	{
		Name: "hazards_lost_data", Title: "Hazards that lost data", Unit: "errors", Better: Lower,
		Headline:   true,
		Definition: "How many hazards ended with a change dropped, undone or damaged.",
	},
}

var format1Hazards = []Hazard{
	{"same-size-edit", "an edit that keeps the size"},
	{"same-size-and-time-edit", "an edit that keeps size and time"},
	{"no-change", "a sync with no change"},
	{"deleted-note", "a deleted note stays deleted"},
	{"empty-then-filled", "an empty file, later filled"},
	{"cut-to-empty", "a file cut to empty"},
	{"special-names", `% # ? + " and spaces in names`},
	{"unicode-names", "NFC and NFD names"},
	{"case-rename", "a rename of case only"},
	{"replica-edit", "an edit on the replica"},
	{"conflict", "edits on both sides"},
	{"kill", "a kill in mid-sync, then a second try"},
}
