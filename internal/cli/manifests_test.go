package cli_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// started is when every test's first window opens. Ages above eight hours are shown without minutes.
var started = time.Now().Add(-9*time.Hour - 5*time.Minute)

func object(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: reviewbudget.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func inNamespace(namespace string, manifests ...string) string {
	return strings.ReplaceAll(strings.Join(manifests, "---\n"), "metadata: {", "metadata: {namespace: "+namespace+", ")
}

// window is a week-long window of scope docs. settings must give queueLimit.
func window(name, settings string) string { return windowOf("docs", name, started, settings) }

func windowOf(scope, name string, start time.Time, settings string) string {
	return object("ReviewWindow", name, fmt.Sprintf("scope: %s, start: %q, end: %q, maxSnapshotAge: 2d, %s",
		scope, v1alpha1.NewTime(start), v1alpha1.NewTime(start.Add(7*24*time.Hour)), settings))
}

func snapshot(window string, capacity int) string {
	return snapshotOf("docs", window, started, capacity)
}

func snapshotOf(scope, window string, at time.Time, capacity int) string {
	return object("CapacitySnapshot", window+"-monday", fmt.Sprintf("scope: %s, window: %s, capacity: %d, capturedAt: %q, owner: docs-team",
		scope, window, capacity, v1alpha1.NewTime(at)))
}

func item(name string, cost int) string {
	return object("ReviewItem", name, fmt.Sprintf("scope: docs, revision: r1, cost: %d", cost))
}
