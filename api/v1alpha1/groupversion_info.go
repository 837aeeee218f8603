// Package v1alpha1 holds the kinds of the reviewbudget.io API group.
//
// The schema bounds every string, list and number, so that the largest ledger
// fits in etcd and every stored object decodes into these types.
//
// +kubebuilder:object:generate=true
// +groupName=reviewbudget.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "reviewbudget.io", Version: "v1alpha1"}

	schemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
		metav1.AddToGroupVersion(s, GroupVersion)
		return nil
	})

	// AddToScheme adds every kind of this API to a scheme.
	AddToScheme = schemeBuilder.AddToScheme
)

func register(kinds ...runtime.Object) {
	schemeBuilder.Register(func(s *runtime.Scheme) error {
		s.AddKnownTypes(GroupVersion, kinds...)
		return nil
	})
}
