package operator_test

import (
	"flag"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reviewbudget/reviewbudget/internal/operator"
)

var _ = Describe("flags", func() {
	DescribeTable("refuse a wrong value in one line that names it",
		func(arg, message string) {
			_, err := operator.ParseFlags([]string{arg}, io.Discard)
			Expect(err).To(MatchError(And(ContainSubstring(message), Not(ContainSubstring("\n")))))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "--leader-election", "not defined: -leader-election"),
		Entry(nil, "serve", `unexpected argument "serve"`),
		Entry(nil, "--max-held-items=0", "--max-held-items must be 1 or more"),
		Entry(nil, "--max-held-items=10k", `"10k" for flag -max-held-items`),
		Entry(nil, "--webhook-bind-address=9443", "want host:port, :port or 0"),
		Entry(nil, "--metrics-bind-address=:70000", "want host:port, :port or 0"),
		Entry(nil, "--watch-namespaces=docs,Web", `"Web" is not a namespace name`),
		// An unset variable in a script must not widen the operator to every namespace.
		Entry(nil, "--watch-namespaces=", `"" is not a namespace name`),
		Entry(nil, "--namespace=", `--namespace: "" is not`),
		Entry(nil, "--shutdown-delay=-1s", "--shutdown-delay must be 0s or more"),
		Entry(nil, "--log-level=loud", `"loud" for flag -log-level`),
		Entry(nil, "--log-format=xml", "json or text"),
	)

	It("read lists as people type them", func() {
		o, err := operator.ParseFlags([]string{"--watch-namespaces", "docs, web", "--watch-namespaces=api"}, io.Discard)
		Expect(o.WatchNamespaces, err).To(Equal([]string{"docs", "web", "api"}))
	})

	It("are each in the manual", func() {
		var help strings.Builder
		_, err := operator.ParseFlags([]string{"--help"}, &help)
		Expect(err).To(MatchError(flag.ErrHelp))
		var names []string
		for line := range strings.Lines(help.String()) {
			if strings.HasPrefix(line, "  -") {
				names = append(names, strings.Fields(line)[0])
			}
		}
		Expect(names).To(ContainElement("-leader-elect"))
		for _, name := range names {
			Expect(readFile("docs/configuration.md")).To(ContainSubstring("`-%s`", name))
		}
	})
})
