// Package manifest reads files as kubectl does, and checks what they hold as
// the API server would: by the CRDs' own schemas, defaults and CEL rules.
package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/kube"
)

// A Document is one object of a file.
type Document struct {
	// Object is typed and has its defaults.
	Object client.Object
	// Source is the file.
	Source string
	// Given is the fields of spec that the file sets.
	Given []string
}

// Read returns the reviewbudget objects in files, folders and standard input, in
// order. It passes over the objects of other APIs, which a GitOps folder has too.
func Read(files resource.FilenameOptions) ([]Document, error) {
	builder, err := open(files)
	if err != nil {
		return nil, err
	}
	var documents []Document
	checked := map[string]bool{}
	err = builder.Flatten().Do().
		Visit(func(info *resource.Info, err error) error {
			if err == nil && !checked[info.Source] {
				checked[info.Source], err = true, checkFile(info.Source)
			}
			if err != nil {
				return err
			}
			u, ok := info.Object.(*unstructured.Unstructured)
			if !ok || foreign(u) {
				return nil
			}
			spec, _ := u.Object["spec"].(map[string]any)
			given := slices.Sorted(maps.Keys(spec))
			if u.GetName() == "" && u.GetGenerateName() != "" {
				u.SetName(fmt.Sprintf("%s%d", u.GetGenerateName(), len(documents)+1))
			}
			obj, err := decode(u)
			if err != nil {
				return fmt.Errorf("%s: %s %s: %w", info.Source, u.GetKind(), u.GetName(), err)
			}
			documents = append(documents, Document{obj, info.Source, given})
			return nil
		})
	return documents, err
}

// foreign is false for a misspelling of either the group or the kind.
func foreign(u *unstructured.Unstructured) bool {
	gvk := u.GroupVersionKind()
	return gvk.Group != v1alpha1.GroupVersion.Group && !Scheme.Recognizes(v1alpha1.GroupVersion.WithKind(gvk.Kind))
}

func decode(u *unstructured.Unstructured) (client.Object, error) {
	if want := v1alpha1.GroupVersion.String(); u.GetAPIVersion() != want {
		return nil, fmt.Errorf("apiVersion is %q and must be %s", u.GetAPIVersion(), want)
	}
	schema, err := schemaOf(u.GetKind())
	if err != nil {
		return nil, err
	}
	if err := schema.admit(u, nil); err != nil {
		return nil, err
	}
	obj, err := Scheme.New(u.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	return obj.(client.Object), runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(u.Object, obj, true)
}

// Check returns why the API server would refuse obj, as an update of old unless that is nil.
func Check(obj, old client.Object) error {
	schema, err := schemaOf(kube.Kind(obj))
	if err != nil {
		return err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	var was map[string]any
	if old != nil {
		var oldErr error
		was, oldErr = runtime.DefaultUnstructuredConverter.ToUnstructured(old)
		err = errors.Join(err, oldErr)
	}
	if err != nil {
		return err
	}
	u := &unstructured.Unstructured{Object: content}
	u.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kube.Kind(obj)))
	return schema.admit(u, was)
}
