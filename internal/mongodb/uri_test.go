package mongodb

import (
	"testing"

	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/connstring"
)

func TestAURIInQuotesIsTheSameURI(t *testing.T) {
	const uri = "mongodb://127.0.0.1/?w=1"
	for _, typed := range []string{uri, `"` + uri + `"`, " '" + uri + "'\r\n", "“" + uri + "”", `" ` + uri + ` "`} {
		if t.Setenv(URIVariable, typed); EnvironmentURI() != uri {
			t.Errorf("%q is read as %q", typed, EnvironmentURI())
		}
	}
}

func TestThePoolHasNoLimitButTheUsers(t *testing.T) {
	for uri, want := range map[string]uint64{
		"mongodb://a:1,b:2": 0, "mongodb://a/db": 0, "mongodb://a/?": 0, "mongodb://a/?w=1": 0,
		"mongodb://user:why?@a": 0, "mongodb://a/?w=1&MAXPOOLSIZE=2": 2, "mongodb://a/?w=1;maxPoolSize=7": 7,
	} {
		parsed, err := connstring.ParseAndValidate(withoutPoolLimit(uri))
		if err != nil || !parsed.MaxPoolSizeSet || parsed.MaxPoolSize != want {
			t.Errorf("%s became %s: %v", uri, withoutPoolLimit(uri), err)
		}
	}
}

func TestOptionsAreDescribedWithoutSecrets(t *testing.T) {
	const want = "compressors=zstd,snappy, maxPoolSize=2, proxypassword=<withheld>"
	for _, uri := range []string{
		"mongodb://a/?maxPoolSize=2&compressors=zstd,snappy&proxyPassword=s3cret",
		"mongodb://me:s3?cret@a,b/db?PROXYPASSWORD=x;compressors=zstd%2Csnappy&maxpoolsize=9&maxPoolSize=2&",
		"mongodb://a/?replicaSet=rs0&appName=mine&tlsCAFile=/home/me/ca.pem&tlsCertificateKeyFilePassword=s3cret" +
			"&authMechanismProperties=AWS_SESSION_TOKEN:s3cret&maxPoolSize=2&compressors=zstd,snappy&proxyPassword=",
	} {
		if got := describeOptions(uri); got != want {
			t.Errorf("%s is described as %s", uri, got)
		}
	}
}
