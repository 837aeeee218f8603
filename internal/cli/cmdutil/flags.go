package cmdutil

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/cli/manifest"
	"github.com/reviewbudget/reviewbudget/internal/kube"
)

// parsed is a flag that checks its value as it is set.
type parsed struct {
	kind, text string
	set        func(string) error
}

func (p *parsed) String() string { return p.text }
func (p *parsed) Type() string   { return p.kind }
func (p *parsed) Set(text string) error {
	p.text = text
	return p.set(text)
}

// Choice adds a flag that takes one of a few words. *value is its default.
func Choice[T ~string](cmd *cobra.Command, value *T, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(&parsed{"string", string(*value), func(text string) error {
		if *value = T(text); !slices.Contains(words, text) {
			return fmt.Errorf("it must be one of %s", strings.Join(words, ", "))
		}
		return nil
	}}, name, shorthand, usage+": "+strings.Join(words, ", "))
	Complete(cmd, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// DurationFlag adds a flag that takes a duration as manifests do: 90m, 1.5h, 3d or 1w.
func DurationFlag(cmd *cobra.Command, value *v1alpha1.Duration, name, usage string) {
	cmd.Flags().Var(&parsed{"duration", string(*value), func(text string) error {
		if *value = v1alpha1.Duration(text); text == "0" {
			*value = "0s"
		}
		_, err := value.Parse()
		return err
	}}, name, usage)
}

// Length returns the value of a DurationFlag, or 0 if it has none.
func Length(d v1alpha1.Duration) time.Duration {
	length, _ := d.Parse() // the flag has checked it
	return length
}

// TimeFlag adds a flag that takes an RFC 3339 time.
func TimeFlag(cmd *cobra.Command, value *v1alpha1.Time, name, usage string) {
	cmd.Flags().Var(&parsed{"time", "", func(text string) error {
		*value = v1alpha1.Time(text)
		_, err := value.Parse()
		return err
	}}, name, usage)
}

// DryRun is the flag --dry-run.
type DryRun string

// Dry runs.
const (
	DryRunNone   DryRun = "none"
	DryRunClient DryRun = "client"
	DryRunServer DryRun = "server"
)

// AddDryRun gives cmd the flag --dry-run.
func AddDryRun(cmd *cobra.Command) *DryRun {
	d := new(DryRunNone)
	Choice(cmd, d, "dry-run", "", "Change nothing; with server, have the API server check the request", "none", "client", "server")
	cmd.Flags().Lookup("dry-run").NoOptDefVal = string(DryRunClient)
	return d
}

// On reports whether nothing may change.
func (d DryRun) On() bool { return d != DryRunNone }

// Note is what kubectl adds to the report of a dry run.
func (d DryRun) Note() string {
	return map[DryRun]string{DryRunClient: " (dry run)", DryRunServer: " (server dry run)"}[d]
}

// Write calls write with a client that honours the flag, or for a client dry run not at all.
func (d DryRun) Write(t *Target, write func(client.Client) error) error {
	switch d {
	case DryRunClient:
		return nil
	case DryRunServer:
		return write(client.NewDryRunClient(t))
	}
	return write(t)
}

// Create creates obj as the flag allows. A client dry run checks it against its schema.
func (d DryRun) Create(ctx context.Context, t *Target, obj client.Object) error {
	if d == DryRunClient {
		return Check(obj)
	}
	err := d.Write(t, func(c client.Client) error {
		return c.Create(ctx, obj, client.FieldValidation(metav1.FieldValidationStrict))
	})
	if apierrors.IsInvalid(err) { // the same findings, in fewer words
		return cmp.Or(Check(obj), Usagef("%w", err))
	}
	return err
}

// Check returns a usage error if the API server would refuse to create obj.
func Check(obj client.Object) error {
	if err := manifest.Check(obj, nil); err != nil {
		return Usagef("%s %s: %w", kube.Kind(obj), obj.GetName(), err)
	}
	return nil
}

// Files is the flags -f, -k and -R.
type Files struct{ resource.FilenameOptions }

// AddFiles gives cmd the flags -f, -k and -R.
func AddFiles(cmd *cobra.Command, usage string) *Files {
	f := &Files{}
	cmd.Flags().StringSliceVarP(&f.Filenames, "filename", "f", nil, usage+": a file, a folder, or - for standard input")
	cmd.Flags().StringVarP(&f.Kustomize, "kustomize", "k", "", "A kustomization folder to read instead of -f")
	cmd.Flags().BoolVarP(&f.Recursive, "recursive", "R", false, "Read the folders within folders too")
	Complete(cmd, "filename", cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt))
	return f
}

// Given reports whether there is anything to read.
func (f *Files) Given() bool { return len(f.Filenames) > 0 || f.Kustomize != "" }

// Read returns the files' reviewbudget objects, checked and defaulted. It is an error if there is none.
func (f *Files) Read() ([]manifest.Document, error) {
	documents, err := manifest.Read(f.FilenameOptions)
	switch {
	case err != nil:
		return nil, Usagef("%w", err)
	case len(documents) == 0:
		return nil, Usagef("found no %s object in %s", v1alpha1.GroupVersion.Group, strings.Join(f.Filenames, ", ")+f.Kustomize)
	}
	return documents, nil
}

// Place gives the documents that name no namespace the current one. As in
// kubectl, one that names another than --namespace is an error.
func (e *Env) Place(documents []manifest.Document) error {
	namespace, explicit, err := e.Namespace()
	if err != nil {
		return err
	}
	for _, d := range documents {
		switch own := d.Object.GetNamespace(); {
		case own == "":
			d.Object.SetNamespace(namespace)
		case explicit && own != namespace:
			return Usagef("%s: %s is in namespace %s, but --namespace is %s", d.Source, Ref(d.Object), own, namespace)
		}
	}
	return nil
}
