package netprobe

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
)

func clientOf(t *testing.T, address string) *dav.Client {
	t.Helper()
	base, err := dav.ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	return dav.NewClient(base, dav.Credentials{})
}

func serve(t *testing.T, handler http.HandlerFunc) *dav.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return clientOf(t, server.URL+"/folder?token=hunter2")
}

func TestTrimmedMeanDropsTwoFromEachEnd(t *testing.T) {
	samples := slices.Concat([]float64{900, 0}, slices.Repeat([]float64{4, 6}, 8), []float64{1, 800})
	if got := TrimmedMean(samples); got != 5 || samples[0] != 900 {
		t.Errorf("got %v, and the samples begin with %v", got, samples[0])
	}
}

func TestProbesLeaveTheServiceAsItWas(t *testing.T) {
	dir := t.TempDir()
	service, err := dav.Serve(dav.Loopback, dir)
	if err != nil || os.WriteFile(filepath.Join(dir, "mine"), []byte("kept"), 0o644) != nil {
		t.Fatal(err)
	}
	defer service.Close()
	client := clientOf(t, "http://"+service.Address())
	ping, err := MeasurePing(t.Context(), client)
	if err != nil || len(ping.SamplesMS) != 20 || ping.Warning != "" || service.Take().Requests["HEAD"] != 20 {
		t.Errorf("got %+v, %v", ping, err)
	}
	speed, err := MeasureSpeed(t.Context(), client)
	if traffic := service.Take(); err != nil || speed.UploadMiBs <= 0 || traffic.Uploaded != 50<<20 || traffic.Downloaded != 50<<20 {
		t.Errorf("got %+v after %+v, %v", speed, traffic, err)
	}
	if _, err := MeasureSpeed(t.Context(), clientOf(t, "http://"+service.Address()+"/mine")); err == nil {
		t.Error("a file passed for a folder")
	}
	entries, _ := os.ReadDir(dir)
	if mine, _ := os.ReadFile(filepath.Join(dir, "mine")); len(entries) != 1 || string(mine) != "kept" {
		t.Errorf("left %v and %q", entries, mine)
	}
}

func TestRefusalsAreExplained(t *testing.T) {
	for status, want := range map[int]string{
		301: `redirects to "http://127.0.0.1`, 401: "WEBDAV_PASSWORD", 403: "may not", 412: "left alone", 413: "upload limit",
	} {
		var deleted atomic.Bool
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			deleted.Store(r.Method == http.MethodDelete)
			if status == http.StatusMovedPermanently {
				w.Header().Set("Location", "/elsewhere?token=hunter2")
			}
			w.WriteHeader(status)
		})
		_, err := MeasureSpeed(t.Context(), client)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%d: got %v", status, err)
		}
		if deleted.Load() == (status == http.StatusPreconditionFailed) {
			t.Errorf("%d: deleted is %v", status, deleted.Load())
		}
		if ping, err := MeasurePing(t.Context(), client); err != nil || (ping.Warning != "") != (status <= 403) {
			t.Errorf("%d: ping gave %q, %v", status, ping.Warning, err)
		}
	}
}

func TestChangedDownloadIsCaught(t *testing.T) {
	var stored bytes.Buffer
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPut:
			_, _ = io.Copy(&stored, r.Body)
			stored.Bytes()[12345] ^= 1
		case http.MethodGet:
			_, _ = stored.WriteTo(w)
		}
	})
	if _, err := MeasureSpeed(t.Context(), client); err == nil || !strings.Contains(err.Error(), "differs from the upload") {
		t.Errorf("got %v", err)
	}
}

func TestDeadServerIsExplained(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	_, err := MeasurePing(t.Context(), clientOf(t, server.URL+"?token=hunter2"))
	if err == nil || !strings.Contains(err.Error(), "server is running") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
