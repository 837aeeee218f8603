package e2e

import (
	"context"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

const teamLabel = "reviewbudget.io/e2e"

// opened is the start of every window. Capture times count from it, so they are never in the cluster's future.
var opened = time.Now().Add(-time.Hour)

func window(queueLimit int) string {
	return fmt.Sprintf(`
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewWindow
metadata: {name: w}
spec: {scope: drafts, start: %q, end: %q, queueLimit: %d, maxSnapshotAge: 1d}
`, v1alpha1.NewTime(opened), v1alpha1.NewTime(opened.Add(48*time.Hour)), queueLimit)
}

// snapshot is the nth observation of the window's capacity.
func snapshot(n, capacity int) string {
	return fmt.Sprintf(`
apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata: {name: s%d}
spec: {scope: drafts, window: w, capacity: %d, capturedAt: %q, owner: docs-team}
`, n, capacity, v1alpha1.NewTime(opened.Add(time.Duration(n)*time.Minute)))
}

func item(name string, cost int) string {
	return fmt.Sprintf(`
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata: {name: %s}
spec:
  scope: drafts
  revision: r1
  cost: %d
`, name, cost)
}

// A team is a namespace with one scope.
type team string

func newTeam(ctx context.Context, name string) team {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "e2e-" + name + "-",
		Labels:       map[string]string{teamLabel: "true", "pod-security.kubernetes.io/enforce": "restricted"},
	}}
	Expect(admin.Client.Create(ctx, namespace)).To(Succeed())
	return team(namespace.Name)
}

// newBusyTeam has room for 2,000 items, and has admitted the item a.
func newBusyTeam(ctx context.Context, name string) team {
	t := newTeam(ctx, name)
	must(t.applyAs(ctx, "", window(2000)+"---"+snapshot(1, 2000)+"---"+item("a", 1)))
	t.awaitItem(ctx, "a", v1alpha1.StateAdmitted, "RESERVED")
	return t
}

func (t team) kubectl(ctx context.Context, args ...string) (string, error) {
	return kubectl(ctx, append(args, "--namespace", string(t))...)
}

func (t team) bind(ctx context.Context, user, clusterRole string) {
	must(t.kubectl(ctx, "create", "rolebinding", user+"-"+clusterRole, "--user", user, "--clusterrole", clusterRole))
}

// applyAs runs `kubectl apply` as a user, or as the administrator for "".
func (t team) applyAs(ctx context.Context, user, manifests string, flags ...string) (string, error) {
	cmd := admin.Kubectl(ctx, append([]string{"apply", "--filename=-", "--namespace", string(t), "--as=" + user}, flags...)...)
	cmd.Stdin = strings.NewReader(manifests)
	return run(cmd)
}

func (t team) newItem(name string, cost int) *v1alpha1.ReviewItem {
	return &v1alpha1.ReviewItem{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(t), Name: name},
		Spec:       v1alpha1.ReviewItemSpec{Scope: "drafts", Revision: "r1", Cost: v1alpha1.Cost(cost)},
	}
}

func (t team) submit(ctx context.Context, name string, cost int) error {
	return admin.Client.Create(ctx, t.newItem(name, cost))
}

func get[T any, P interface {
	*T
	client.Object
}](ctx context.Context, namespace, name string) P {
	GinkgoHelper()
	object := P(new(T))
	Expect(admin.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)).To(Succeed())
	return object
}

func (t team) item(ctx context.Context, name string) *v1alpha1.ReviewItem {
	return get[v1alpha1.ReviewItem](ctx, string(t), name)
}

func (t team) window(ctx context.Context) *v1alpha1.ReviewWindow {
	return get[v1alpha1.ReviewWindow](ctx, string(t), "w")
}

func (t team) awaitItem(ctx context.Context, name string, state v1alpha1.ItemState, reason v1alpha1.Reason) {
	GinkgoHelper()
	Eventually(ctx, t.item).WithArguments(name).Should(And(HaveField("Status.State", state), HaveField("Status.Reason", reason)))
}

// delete waits until the namespace has gone.
func (t team) delete(ctx context.Context) {
	GinkgoHelper()
	Expect(admin.Client.Delete(ctx, get[corev1.Namespace](ctx, "", string(t)))).To(Succeed())
	awaitNamespaceGone(ctx, string(t))
}

func awaitNamespaceGone(ctx context.Context, name string) {
	GinkgoHelper()
	Eventually(ctx, admin.Client.Get).WithArguments(client.ObjectKey{Name: name}, &corev1.Namespace{}).
		Should(MatchError(apierrors.IsNotFound, "not found"))
}
