package install

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/host"
)

// The pinned programs.
var (
	Mongod = Program{
		Name: "mongod", Package: "mongodb", Version: "7.0.34", Release: mongodRelease,
		Instructions: "MongoDB 5 and later need a CPU with AVX (on ARM, ARMv8.2-A). A virtual machine or an " +
			"emulator may hide it: pass the host's CPU type through, or set MONGODB_URI to a replica set elsewhere.",
	}
	Rclone       = Program{Name: "rclone", Package: "rclone", Version: "1.73.3", Release: rcloneRelease}
	Node         = Program{Name: "node", Package: "nodejs", Version: "24.16.0", Release: nodeRelease, Whole: true} // with npm
	Syncthing    = Program{Name: "syncthing", Package: "syncthing", Version: "2.0.15"}
	Mongodump    = Program{Name: "mongodump", Package: "mongo-tools", Version: "100.13.0"}
	Mongorestore = Program{Name: "mongorestore", Package: Mongodump.Package, Version: Mongodump.Version}
	GolangciLint = Program{Name: "golangci-lint", Package: "golangci-lint", Version: "2.12.2"}
)

func mongodRelease(version string) (Release, error) {
	distribution, _, distributionVersion, err := host.PlatformInformation()
	if err != nil {
		return Release{}, err
	}
	build, err := mongodBuild(runtime.GOOS, runtime.GOARCH, distribution, distributionVersion)
	url := "https://fastdl.mongodb.org/" + build + "-" + version + ".tgz"
	return Release{URL: url, ChecksumURL: url + ".sha256"}, err
}

// mongodBuild names MongoDB's build for a system. Linux builds link against a
// distribution's libraries; Ubuntu 22.04's runs on most that have OpenSSL 3.
func mongodBuild(goos, goarch, distribution, version string) (string, error) {
	arch := map[string]string{
		"linux/amd64": "x86_64", "linux/arm64": "aarch64", "darwin/amd64": "x86_64", "darwin/arm64": "arm64",
	}[goos+"/"+goarch]
	major, _, _ := strings.Cut(version, ".")
	target := "ubuntu2204"
	switch {
	case arch == "" || distribution == "alpine":
		return "", fmt.Errorf("MongoDB publishes no build for %s on %s/%s", distribution, goos, goarch)
	case goos == "darwin":
		return "osx/mongodb-macos-" + arch, nil
	case distribution == "ubuntu" && major == "20", distribution == "debian" && major == "11":
		target = "ubuntu2004"
	}
	return "linux/mongodb-linux-" + arch + "-" + target, nil
}

func rcloneRelease(version string) (Release, error) {
	system := strings.Replace(runtime.GOOS, "darwin", "osx", 1)
	folder := "https://downloads.rclone.org/v" + version
	return Release{
		URL:         fmt.Sprintf("%s/rclone-v%s-%s-%s.zip", folder, version, system, runtime.GOARCH),
		ChecksumURL: folder + "/SHA256SUMS",
	}, nil
}

func nodeRelease(version string) (Release, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	folder := "https://nodejs.org/dist/v" + version
	return Release{
		URL:         fmt.Sprintf("%s/node-v%s-%s-%s.tar.gz", folder, version, runtime.GOOS, arch),
		ChecksumURL: folder + "/SHASUMS256.txt",
	}, nil
}
