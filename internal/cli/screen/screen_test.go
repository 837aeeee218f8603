package screen

import (
	"bytes"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestSafeSpellsOutWhatATerminalWouldObey(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Safe("a\x1b[2J\r\n\t\x7f\u009b\u202e\u2028\xff")).To(Equal(`a\x1b[2J\r\n\t\x7f\u009b\u202e\u2028` + "\uFFFD"))
	g.Expect(Safe("安装 دليل 👩‍💻 \\n")).To(Equal("安装 دليل 👩‍💻 \\n"))
}

func TestCodeIsOneSpanOfTheSameTextInATable(t *testing.T) {
	g, cell := NewWithT(t), regexp.MustCompile(`(?s)<tbody>\n<tr>\n<td><code>([^<]*)</code></td>\n<td>end</td>\n</tr>\n</tbody>`)
	for _, text := range []string{"a|b", "`", "``a` b", `a\`, `a\|b`, "<b>&amp;", "[a](http://example.org) *b* @all #1", "a\n# b"} {
		var page bytes.Buffer
		g.Expect(goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte("| a | b |\n|-|-|\n| "+Code(text)+" | end |\n"), &page)).To(Succeed())
		g.Expect(page.String()).To(MatchRegexp(cell.String()), text)
		g.Expect(html.UnescapeString(cell.FindStringSubmatch(page.String())[1])).To(Equal(Safe(text)))
	}
}

func TestOnlyAFullBarLooksFull(t *testing.T) {
	for _, c := range []struct{ used, limit, filled int64 }{{0, 0, 0}, {1, 1000, 1}, {999, 1000, barWidth - 1}, {5, 5, barWidth}, {3, 0, barWidth}} {
		p := NewPage(io.Discard)
		p.Bar("Budget", c.used, c.limit, "")
		NewWithT(t).Expect(strings.Count(p.String(), "█")).To(BeEquivalentTo(c.filled), "%+v", c)
	}
}

func TestColourIsOnlyForTerminals(t *testing.T) {
	for colour, want := range map[bool]string{false: "late\n", true: "\x1b[31mlate\x1b[0m\n"} {
		p := NewPage(io.Discard)
		p.colour = p.colour || colour
		p.Line(Bad, "late")
		NewWithT(t).Expect(p.String()).To(Equal(want))
	}
}
