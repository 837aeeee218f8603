package stored

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type schema = apiextensionsv1.JSONSchemaProps

// A bound is the most that one field may be or have.
type bound struct {
	path  string
	limit int64
	// set gives the field a size, and returns how to undo that.
	set func(size int64) (undo func())
}

func boundsOf(path string, s *schema, value any, put func(any)) (bounds []bound) {
	add := func(limit int64, ofSize func(int64) any) {
		bounds = append(bounds, bound{path, limit, func(size int64) func() {
			put(ofSize(size))
			return func() { put(value) }
		}})
	}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			bounds = append(bounds, boundsOf(path+"."+key, new(s.Properties[key]), child, func(v any) { value[key] = v })...)
		}
	case []any:
		add(*s.MaxItems, func(size int64) any { return lengthen(value, size) })
		bounds = append(bounds, boundsOf(path+"[0]", s.Items.Schema, value[0], func(v any) { value[0] = v })...)
	case string:
		if s.MaxLength != nil {
			add(*s.MaxLength, func(size int64) any { return value + strings.Repeat("x", int(size)-len([]rune(value))) })
		}
	case int64:
		add(int64(*s.Maximum), func(size int64) any { return size })
	}
	return bounds
}

func lengthen(list []any, size int64) []any {
	list = runtime.DeepCopyJSONValue(list).([]any)
	for int64(len(list)) < size {
		next := runtime.DeepCopyJSONValue(list[0])
		if object, ok := next.(map[string]any); ok && object["name"] != nil {
			object["name"] = fmt.Sprint("n", len(list))
		}
		list = append(list, next)
	}
	return list
}

func TestASpecIsRefusedJustPastEachBound(t *testing.T) {
	g, atLimit, accepted := NewWithT(t), 0, 0
	for _, fixture := range load(g, "*-every-field.yaml") {
		stored, crd := &unstructured.Unstructured{}, &apiextensionsv1.CustomResourceDefinition{}
		stored.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
		g.Expect(cluster.Client.Get(t.Context(), client.ObjectKey{Name: strings.ToLower(fixture.GetKind()) + "s.reviewbudget.io"}, stored)).To(Succeed())
		g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, crd)).To(Succeed())
		fixture.SetNamespace("default")

		for _, b := range boundsOf("spec", new(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]), fixture.Object["spec"], nil) {
			create := func(size int64) error {
				defer b.set(size)()
				return cluster.Client.Create(t.Context(), fixture.DeepCopy(), client.DryRunAll)
			}
			namesTheBound := MatchError(And(ContainSubstring(b.path+": "), MatchRegexp(`(more than|at most|or equal to) %d\b`, b.limit)))
			g.Expect(create(b.limit+1)).To(namesTheBound, "%s %s", fixture.GetKind(), b.path)
			// Padding spoils a time or a duration, which another rule then refuses.
			atLimit++
			if err := create(b.limit); err != nil {
				g.Expect(err).NotTo(namesTheBound)
			} else {
				accepted++
			}
		}
	}
	t.Logf("%d bounds; a padded value at the bound was accepted for %d", atLimit, accepted)
	g.Expect(accepted).To(BeNumerically(">", atLimit/2))
}
