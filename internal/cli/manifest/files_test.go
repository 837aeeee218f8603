package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/cli-runtime/pkg/resource"
)

const (
	other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: of-another-api}\n"
	item  = "apiVersion: reviewbudget.io/v1alpha1\nkind: ReviewItem\nmetadata: {name: a}\nspec: {scope: docs, revision: r1, cost: 1}\n"
)

// namesOf offers text as a file, in a folder, by a pattern, in a pipe and on standard input.
func namesOf(t *testing.T, text string) []string {
	g, dir := NewWithT(t), t.TempDir()
	path := filepath.Join(dir, "file.yaml")
	g.Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	pipe := func() *os.File {
		r, w, err := os.Pipe()
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { g.Expect(r.Close()).To(Succeed()) })
		g.Expect(w.WriteString(text)).To(Equal(len(text)))
		g.Expect(w.Close()).To(Succeed())
		return r
	}
	was := os.Stdin
	t.Cleanup(func() { os.Stdin = was })
	os.Stdin = pipe()
	return []string{path, dir, filepath.Join(dir, "*.yaml"), fmt.Sprint("/dev/fd/", pipe().Fd()), "-"}
}

func TestNoLineEndLosesADocument(t *testing.T) {
	g := NewWithT(t)
	for _, plain := range []string{other + "---\n" + item, "---\n# kubectl takes all this for a separator\n" + item} {
		for _, form := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			for _, end := range []string{"\n", "\r\n", "\r"} {
				text, err := form.NewEncoder().String(strings.ReplaceAll(plain, "\n", end))
				g.Expect(err).NotTo(HaveOccurred())
				for _, name := range namesOf(t, text) {
					documents, err := Read(resource.FilenameOptions{Filenames: []string{name}})
					if end == "\r" {
						g.Expect(err).To(MatchError(ContainSubstring("CR alone")), "%s in %s", name, form)
					} else {
						g.Expect(documents, err).To(HaveLen(1), "%s in %s", name, form)
					}
				}
			}
		}
	}
}

func TestAStrayCRThatHidesNoDocumentIsALineEnd(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{
		other + "---\n" + strings.Replace(item, "\n", "\r", 1),
		strings.ReplaceAll(other+"---\n"+item, "\n", "\r\r\n"),
	} {
		g.Expect(Read(resource.FilenameOptions{Filenames: namesOf(t, text)[:1]})).To(HaveLen(1), "%q", text)
	}
}

func TestAnEmptyStateFileIsNotAnEmptyNamespace(t *testing.T) {
	g := NewWithT(t)
	full := namesOf(t, item)[0]
	for text, empty := range map[string]bool{
		"": true, "\ufeff\n": true, "# nothing\n---\n": true,
		"apiVersion: v1\nkind: List\nitems: []\n": false, other: false,
	} {
		for _, name := range namesOf(t, text) {
			documents, err := ReadState(resource.FilenameOptions{Filenames: []string{full, name}})
			if empty {
				g.Expect(err).To(MatchError(ContainSubstring("is empty")), "%q in %s", text, name)
			} else {
				g.Expect(documents, err).To(HaveLen(1), "%q in %s", text, name)
			}
		}
	}
	g.Expect(Read(resource.FilenameOptions{Filenames: []string{full, namesOf(t, "")[0]}})).To(HaveLen(1), "a change may have one, as in kubectl")
}
