package proc

import (
	"net"
	"os"
	"testing"
)

func TestTheSamePortAtAnotherAddressIsNotOurs(t *testing.T) {
	for host, want := range map[string]bool{"127.0.0.1": true, "127.0.0.2": false} {
		t.Run(host, func(t *testing.T) {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(host)})
			if err != nil {
				t.Skipf("this host has no such address: %v", err)
			}
			defer listener.Close()
			if got := listens(t.Context(), os.Getpid(), listener.Addr().(*net.TCPAddr).Port); got != want {
				t.Errorf("listens is %v", got)
			}
			if listens(t.Context(), os.Getppid(), listener.Addr().(*net.TCPAddr).Port) {
				t.Error("our port was taken for another process's")
			}
		})
	}
}
