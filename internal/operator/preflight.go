package operator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

var errNoCluster = errors.New("found no cluster: pass --kubeconfig, set KUBECONFIG, or run in a pod")

// checkCRDs fails at once where the caches would wait minutes for a kind that is not served.
func checkCRDs(config *rest.Config, scheme *runtime.Scheme) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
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
	switch served, err := client.ServerResourcesForGroupVersion(v1alpha1.GroupVersion.String()); {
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
