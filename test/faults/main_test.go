package faults

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/onsi/gomega"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var enabled = flag.Bool("faults", false, "run the tests of this package")

// patience only ends a wait that is hopeless. No test asserts a speed with it.
const patience = 90 * time.Second

// The directed tests share a control plane, and have a namespace each.
var (
	shared      *plane
	startShared = sync.OnceValue(func() (err error) {
		shared, err = startPlane(context.Background())
		return err
	})
)

func TestMain(m *testing.M) {
	flag.Parse()
	if !*enabled {
		fmt.Println("skipped: run `make test-faults`")
		return
	}
	debug.SetGCPercent(400) // The proxies make much garbage, on cores that the operators need.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	gomega.SetDefaultEventuallyTimeout(patience)
	code := m.Run()
	if shared != nil {
		_ = shared.Stop() // Its processes end with this one anyway.
	}
	os.Exit(code)
}

func sharedPlane(t *testing.T) *plane {
	must(t, startShared())
	return shared
}

func ownPlane(t *testing.T) *plane {
	p, err := startPlane(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, p.Stop()) })
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
