package subject

import (
	"net"
	"os"
	"testing"
)

func TestTheSamePortAtAnotherAddressIsNotOurs(t *testing.T) {
	for host, want := range map[string]bool{loopback: true, "127.0.0.2": false} {
		t.Run(host, func(t *testing.T) {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(host)})
			if err != nil {
				t.Skipf("this host has no such address: %v", err)
			}
			defer listener.Close()
			if got := listens(t.Context(), os.Getpid(), listener.Addr().(*net.TCPAddr).Port); got != want {
				t.Errorf("listens is %v", got)
			}
		})
	}
}
