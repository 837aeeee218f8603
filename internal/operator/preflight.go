package operator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

var errNoCluster = errors.New("found no cluster: pass --kubeconfig, set KUBECONFIG, or run in a pod")

// checkCRDs fails at once where the caches would wait minutes for a kind that is not served.
func checkCRDs(config *rest.Config, scheme *runtime.Scheme) error {
	api, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	known := scheme.KnownTypes(v1alpha1.GroupVersion)
	missing := map[string]bool{}
	for kind := range known {
		// The scheme also has lists and options. Only a resource has a list.
		if known[kind+"List"] != nil {
			missing[kind] = true
		}
	}
	switch served, err := api.ServerResourcesForGroupVersion(v1alpha1.GroupVersion.String()); {
	case err == nil:
		for _, resource := range served.APIResources {
			delete(missing, resource.Kind)
		}
	case !apierrors.IsNotFound(err):
		return fmt.Errorf("cannot reach the API server at %s: %w", config.Host, err)
	}
	if len(missing) > 0 {
		return fmt.Errorf("the cluster has no CRD for %s: install them with `kubectl apply --server-side -k config/crd`",
			strings.Join(slices.Sorted(maps.Keys(missing)), ", "))
	}
	return nil
}

// checkLease fails at once where the manager would retry a refusal for ever.
// Any other error may pass, and is left to those retries.
func checkLease(ctx context.Context, live client.Writer, o Options) error {
	if o.LeaderElect {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: name}}
		if err := live.Create(ctx, lease, client.DryRunAll); apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
			return fmt.Errorf("--namespace: cannot keep a lease in %q: %w", o.Namespace, err)
		}
	}
	return nil
}
