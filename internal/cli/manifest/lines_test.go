package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/cli-runtime/pkg/resource"
)

func TestNoLineEndLosesADocument(t *testing.T) {
	const two = `apiVersion: v1
kind: ConfigMap
metadata: {name: of-another-api}
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata: {name: a}
spec: {scope: docs, revision: r1, cost: 1}
`
	g, dir := NewWithT(t), t.TempDir()
	defer func(was *os.File) { os.Stdin = was }(os.Stdin)
	for _, end := range []string{"\n", "\r\n", "\r"} {
		path := filepath.Join(dir, "two.yaml")
		g.Expect(os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(two, "\n", end)), 0o600)).To(Succeed())
		var err error
		os.Stdin, err = os.Open(path)
		g.Expect(err).NotTo(HaveOccurred())
		for _, name := range []string{path, dir, "-"} {
			documents, err := Read(resource.FilenameOptions{Filenames: []string{name}})
			if end == "\r" {
				g.Expect(err).To(MatchError(ContainSubstring("CR alone")), name)
			} else {
				g.Expect(documents, err).To(HaveLen(1), name)
			}
		}
		g.Expect(os.Stdin.Close()).To(Succeed())
	}
}
